// A program that loads a host library, and prints what that registers for one chip. It mirrors Description in Go.
// Its arguments are the library, and the chip as an OpDef names it.
#include <dlfcn.h>

#include <iomanip>
#include <utility>

#include "../runtime/registry.h"

namespace opdev::framework {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;

std::string json(const std::string& text) {
  std::ostringstream quoted;
  for (const unsigned char letter : text) {
    if (letter < ' ' || letter == '"' || letter == '\\') {
      quoted << "\\u" << std::hex << std::setw(4) << std::setfill('0') << int{letter};
    } else {
      quoted << letter;
    }
  }
  return '"' + quoted.str() + '"';
}

std::string json(const char* text) { return json(std::string(text)); }
std::string json(bool value) { return value ? "true" : "false"; }
std::string json(std::monostate) { return "null"; }
std::string json(std::integral auto number) { return std::to_string(number); }
std::string json(ge::DataType dtype) { return json(ge::TypeUtils::DataTypeToSerialString(dtype)); }
std::string json(ge::Format format) { return json(ge::GetFormatName(format)); }

// JSON has no infinity, so a number travels as text, with the digits that its author can have written.
std::string json(std::floating_point auto number) {
  std::ostringstream digits;
  digits << std::setprecision(std::numeric_limits<decltype(number)>::digits10 + 1) << number;
  return json(digits.str());
}

std::string list(const auto& items, auto spell) {
  std::string all;
  for (const auto& item : items) all += (all.empty() ? "" : ",") + spell(item);
  return "[" + all + "]";
}

template <typename T>
std::string json(const std::vector<T>& items) {
  return list(items, [](const T& item) { return json(item); });
}

std::string object(const Fields& fields) {
  const std::string all = list(fields, [](const auto& field) { return json(field.first) + ":" + field.second; });
  return "{" + all.substr(1, all.size() - 2) + "}";
}

std::string presence(ops::Option option) { return json(option == ops::OPTIONAL ? "OPTIONAL" : option == ops::DYNAMIC ? "DYNAMIC" : "REQUIRED"); }

// A chip's own port takes the place of the operator's, and keeps what it does not say itself.
std::string ports(std::deque<ops::OpParamDef> all, const std::deque<ops::OpParamDef>& of_chip, const std::set<int32_t>& read) {
  for (const ops::OpParamDef& own : of_chip) {
    const auto port = std::ranges::find(all, own.name, &ops::OpParamDef::name);
    if (port == all.end()) continue;
    const ops::OpParamDef general = std::exchange(*port, own);
    if (own.dtypes.empty()) port->DataType(general.dtypes).any_dtype = general.any_dtype;
    if (own.formats.empty()) port->Format(general.formats).any_format = general.any_format;
    if (own.initial.empty()) port->initial = general.initial;
    port->on_host |= general.on_host;
    port->contiguous |= general.contiguous;
  }
  int32_t position = 0;
  return list(all, [&](const ops::OpParamDef& port) {
    return object({
        {"name", json(port.name)},
        {"presence", presence(port.presence)},
        {"dtypes", json(port.dtypes)},
        {"formats", json(port.formats)},
        {"any_dtype", json(port.any_dtype)},
        {"any_format", json(port.any_format)},
        {"follows", json(port.follows)},
        {"on_host", json(read.contains(position++) || port.on_host)},
        {"contiguous", json(port.contiguous)},
        {"takes_views", json(port.takes_views)},
        {"initial", json(port.initial)},
        {"shape_from_kernel", json(port.shape_from_kernel)},
        {"version", json(port.version)},
    });
  });
}

std::string attribute(const ops::OpAttrDef& attr) {
  const std::string usual = std::visit([](const auto& value) { return json(value); }, attr.usual);
  return object({{"name", json(attr.name)},
                 {"type", json(attr.type)},
                 {"default", usual},
                 {"required", json(attr.presence == ops::REQUIRED)},
                 {"version", json(attr.version)}});
}

std::string tiling_struct(const TilingStruct& described) {
  const auto field = [](const TilingField& each) {
    return object(
        {{"name", json(each.name)}, {"type", json(each.type)}, {"count", json(each.count)}, {"nested", each.nested ? tiling_struct(*each.nested) : "null"}});
  };
  return object({{"name", json(described.name_of_struct)}, {"fields", list(described.fields, field)}});
}

std::string definition(const ops::OpDef::Declared& declared, const std::string& unit) {
  const std::string& type = declared.core.type;
  auto configs = registry().configs[type];
  configs.insert(declared.core.configs.begin(), declared.core.configs.end());
  const std::string units = list(configs, [](const auto& config) { return json(config.first); });
  const ops::OpAICoreConfig& config = configs[unit];
  const Implementation& host = implementation_of(type.c_str());
  Fields settings, structs;
  for (const auto& [key, value] : config.settings) settings.emplace_back(key, json(value));
  for (const auto& [key, registered] : registry().structs_of(type)) structs.emplace_back(key, tiling_struct(*registered.described));
  return object({
      {"type", json(type)},
      {"path", json(declared.site.file)},
      {"line", json(declared.site.line)},
      {"units", units},
      {"inputs", ports(declared.inputs, config.inputs, host.read_inputs)},
      {"outputs", ports(declared.outputs, config.outputs, {})},
      {"attrs", list(declared.attrs, attribute)},
      {"settings", object(settings)},
      {"structs", object(structs)},
      {"has_tiling", json(host.tiling.call != nullptr)},
      {"has_inference", json(host.infer_shape.call != nullptr)},
      {"shape_from_kernel", json(host.shape_from_kernel)},
      {"launches_empty", json(declared.core.launches_empty)},
  });
}

std::string description(const std::string& unit) {
#define OPDEV_DTYPE(name, code, bits) {"DT_" #name, #code},
#define OPDEV_FORMAT(name, code) {"FORMAT_" #name, #code},
  const Fields codes = {OPDEV_DTYPES(OPDEV_DTYPE) OPDEV_FORMATS(OPDEV_FORMAT)};
  return object({{"codes", object(codes)}, {"operators", list(registry().definitions, [&](const auto& entry) { return definition(entry.second, unit); })}});
}

}  // namespace
}  // namespace opdev::framework

// A host may ask about the chip while it is loaded. No description depends on the answer.
const opdev::host::Chip& opdev::host::chip() {
  static const Chip none = {};
  return none;
}

int main(int, char** arguments) {
  if (!dlopen(arguments[1], RTLD_LAZY)) {
    std::cerr << dlerror() << "\n";
    return 1;
  }
  std::cout << "\n" << opdev::framework::description(arguments[2]) << "\n";
}
