// With HAND_WRITTEN the function takes a parameter that the OpDef does not have.
struct aclTensor;
struct aclOpExecutor;

extern "C" {
__attribute__((visibility("default"))) int aclnnScaleAddGetWorkspaceSize(const aclTensor* x, const aclTensor* residualOptional, double scale,
#ifdef HAND_WRITTEN
                                                                         bool negate,
#endif
                                                                         const aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
__attribute__((visibility("default"))) int aclnnScaleAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, void* stream);
}
