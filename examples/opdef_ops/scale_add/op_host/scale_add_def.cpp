#include "register/op_def_registry.h"

namespace ops {

class ScaleAdd : public OpDef {
public:
    explicit ScaleAdd(const char *name) : OpDef(name)
    {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT};
        const std::vector<ge::Format> formats = {ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND};
        this->Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
        this->Input("residual").ParamType(OPTIONAL).DataType(dtypes).Format(formats).AutoContiguous();
        this->Output("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        this->Attr("scale").AttrType(OPTIONAL).Float(0.5);
        this->AICore().AddConfig("ascend910b");
        this->AICore().AddConfig("ascend910_93");
    }
};

OP_ADD(ScaleAdd);

}  // namespace ops
