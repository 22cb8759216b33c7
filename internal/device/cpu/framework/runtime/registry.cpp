#include "registry.h"

namespace opdev::framework {
namespace {

template <typename Port>
Port& named(std::deque<Port>& ports, const char* name) {
  const auto found = std::ranges::find(ports, name, &Port::name);
  return found != ports.end() ? *found : ports.emplace_back(name);
}

}  // namespace

Registry& registry() {
  static Registry& registered = *new Registry;
  return registered;
}

std::map<std::string, RegisteredStruct> Registry::structs_of(const std::string& type) const {
  std::map<std::string, RegisteredStruct> own;
  for (const auto& [name, registered] : structs) {
    if (name == type) own[""] = registered;
    if (name.starts_with(type + "_") && name.find_first_not_of("0123456789", type.size() + 1) == name.npos) own[name.substr(type.size() + 1)] = registered;
  }
  return own;
}

ops::OpParamDef& Ports::Input(const char* name) { return named(inputs, name); }
ops::OpParamDef& Ports::Output(const char* name) { return named(outputs, name); }
Implementation& implementation_of(const char* type) { return registry().implementations[type]; }

bool add_definition(const ops::OpDef& definition, emulation::Site site) {
  (registry().definitions[definition.opdev_declared.core.type] = definition.opdev_declared).site = site;
  return true;
}

bool add_config(const char* type, const char* unit, const ops::OpAICoreConfig& config) { return registry().configs[type].emplace(unit, config).second; }

bool add_tiling_struct(const char* name, const TilingStruct& described, size_t bytes) {
  return registry().structs.emplace(name, RegisteredStruct{&described, bytes}).second;
}

}  // namespace opdev::framework

ops::OpAttrDef& ops::OpDef::Attr(const char* name) { return opdev::framework::named(opdev_declared.attrs, name); }
