// The functions that the headers only declare, and that know nothing of a call.
#include "opdev/helpers/shapes.h"

namespace {

struct Named {
  const char* name;
  int code, bits = 0;
};

#define OPDEV_DTYPE(name, code, bits) {"DT_" #name, code, bits},
#define OPDEV_FORMAT(name, code) {#name, code},
constexpr Named kDtypes[] = {OPDEV_DTYPES(OPDEV_DTYPE)}, kFormats[] = {OPDEV_FORMATS(OPDEV_FORMAT)};

Named find(const auto& table, int code) {
  const auto found = std::ranges::find(table, code, &Named::code);
  return found != std::end(table) ? *found : Named{"UNDEFINED", code};
}

}  // namespace

namespace ge {

int GetSizeByDataType(DataType type) {
  const int bits = find(kDtypes, type).bits;
  return bits == 0 ? -1 : bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t elements, DataType type) {
  const int bits = find(kDtypes, type).bits;
  return bits == 0 || elements < 0 ? -1 : (elements * bits + 7) / 8;
}

const char* GetFormatName(Format format) { return find(kFormats, GetPrimaryFormat(format)).name; }
std::string TypeUtils::DataTypeToSerialString(DataType type) { return find(kDtypes, type).name; }

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
  if (GetSizeByDataType(type) < 0) return false;
  length = GetSizeByDataType(type);
  return true;
}

int64_t Shape::GetShapeSize() const { return dims_.empty() ? 0 : std::accumulate(dims_.begin(), dims_.end(), int64_t{1}, std::multiplies()); }

}  // namespace ge

int64_t gert::Shape::GetShapeSize() const {
  int64_t elements = 1;
  for (size_t axis = 0; axis < rank_; axis++) {
    if (__builtin_mul_overflow(elements, dims_[axis], &elements)) return kInvalidDimValue;
  }
  return elements;
}

gert::OpImplRegisterV2& gert::OpImplRegisterV2::InferOutDataTypeSameWithFirstInput(opdev::emulation::Site site) {
  const auto same = [](InferDataTypeContext* context) {
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); i++) context->SetOutputDataType(i, context->GetInputDataType(0));
    return ge::GRAPH_SUCCESS;
  };
  return InferDataType(same, site);
}

namespace fe {

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  const platform_ascendc::PlatformAscendC platform;
  return type == "VectorCore" ? platform.GetCoreNumAiv() : platform.GetCoreNumAic();
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
  const PlatFormInfos platform;
  platform.GetPlatformRes("version", "Short_SoC_version", info.str_info.short_soc_version);
  platform.GetPlatformRes("version", "SoC_version", optional.soc_version);
  info.soc_info = {platform.GetCoreNumByType("AiCore"), platform.GetCoreNumByType("VectorCore")};
  return ge::GRAPH_SUCCESS;
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const {
  bytes = platform_ascendc::PlatformAscendC().whole_size_of(static_cast<platform_ascendc::CoreMemType>(type));
}

bool PlatFormInfos::GetPlatformRes(const std::string&, const std::string& key, std::string& value) const {
  const opdev::host::Chip& chip = opdev::host::chip();
  const std::map<std::string, std::string> families = {{"A2", "Ascend910B"}, {"A3", "Ascend910_93"}, {"310P", "Ascend310P"}, {"910A", "Ascend910"}};
  const std::map<std::string, std::string> known = {
      {"SoC_version", chip.soc},
      {"Short_SoC_version", families.at(chip.family)},
      {"NpuArch", std::to_string(static_cast<int>(platform_ascendc::PlatformAscendC().GetCurNpuArch()))},
      {"ai_core_cnt", std::to_string(chip.cube_cores)},
      {"cube_core_cnt", std::to_string(chip.cube_cores)},
      {"vector_core_cnt", std::to_string(chip.vector_cores)},
      {"ub_size", std::to_string(chip.ub)},
  };
  if (!known.contains(key)) opdev::host::unsupported("the platform's setting %s", key.c_str());
  value = known.at(key);
  return true;
}

}  // namespace fe

namespace opdev::framework {

ge::graphStatus reduce_shape(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep, gert::Shape& result) {
  const int64_t rank = shape.GetDimNum();
  if (!std::ranges::all_of(axes, [&](int64_t axis) { return Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis); })) return ge::GRAPH_FAILED;
  gert::Shape reduced;
  for (int64_t axis = 0; axis < rank; axis++) {
    const bool stays = std::ranges::count(axes, axis) + std::ranges::count(axes, axis - rank) == 0;
    if (stays || keep) reduced.AppendDim(stays ? shape[axis] : 1);
  }
  result = reduced;
  return ge::GRAPH_SUCCESS;
}

std::optional<std::vector<int64_t>> integers_of(const gert::Tensor* tensor) {
  if (!tensor || !tensor->host_values) return {};
  const auto all = [&](const auto* values) { return std::vector<int64_t>(values, values + tensor->GetShapeSize()); };
  switch (tensor->dtype) {
    case ge::DT_INT32: return all(tensor->GetData<int32_t>());
    case ge::DT_UINT32: return all(tensor->GetData<uint32_t>());
    case ge::DT_INT64:
    case ge::DT_UINT64: return all(tensor->GetData<int64_t>());
    default: return {};
  }
}

}  // namespace opdev::framework

namespace Ops::Base {

std::string ToString(const gert::Shape& shape) {
  std::string sizes;
  for (size_t axis = 0; axis < shape.GetDimNum(); axis++) sizes += (axis ? ", " : "") + std::to_string(shape[axis]);
  return "[" + sizes + "]";
}

std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string all;
  for (const gert::Shape* shape : shapes) all += (all.empty() ? "" : ", ") + ToString(*shape);
  return "[" + all + "]";
}

bool IsUnknownShape(const gert::Shape& shape) { return std::count(&shape[0], &shape[shape.GetDimNum()], ge::UNKNOWN_DIM) > 0; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  while (rank-- > 0) shape.AppendDim(ge::UNKNOWN_DIM);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
  size_t rank = 0;
  for (const gert::Shape* shape : shapes) rank = std::max(rank, shape->GetDimNum());
  gert::Shape common;
  while (common.GetDimNum() < rank) common.AppendDim(1);
  for (const gert::Shape* shape : shapes) {
    for (size_t axis = 0; axis < shape->GetDimNum(); axis++) {
      int64_t& size = common[rank - shape->GetDimNum() + axis];
      if (size == 1) size = (*shape)[axis];
      if ((*shape)[axis] != size && (*shape)[axis] != 1) return false;
    }
  }
  *result = common;
  return true;
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) { return BroadcastShape({first, second}, result); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
  std::vector<const gert::Shape*> shapes;
  for (size_t i = 0; i < std::min(inputs, context->GetComputeNodeInputNum()); i++) shapes.push_back(context->GetInputShape(i));
  return BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const auto axes = opdev::framework::integers_of(context->GetInputTensor(1));
  const bool* keep = context->GetAttrs()->GetBool(0);
  return axes && keep ? opdev::framework::reduce_shape(*context->GetInputShape(0), *axes, *keep, *context->GetOutputShape(0)) : ge::GRAPH_FAILED;
}

}  // namespace Ops::Base
