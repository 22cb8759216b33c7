package message

// chinese holds the translations, by ID.
var chinese = map[string]string{
	"There is no native baseline to compare with; a call takes from %.2f us (%s) to %.2f us (%s).":                                                               "没有可对比的原生基线；单次调用耗时从 %.2f us（%s）到 %.2f us（%s）。",
	"The operator is faster than the baseline on %[1]d of %[2]d cases. The speed-up is %.2[3]fx as a geometric mean, from %.2[4]fx (%[5]s) to %.2[6]fx (%[7]s).": "%[2]d 个用例中有 %[1]d 个快于基线。加速比的几何平均为 %.2[3]fx，最低 %.2[4]fx（%[5]s），最高 %.2[6]fx（%[7]s）。",
	"The capture has no pipe counters for the slowest case (%s, %.2f us), so it does not show which unit limits the operator.":                                   "采集结果中没有最慢用例（%s，%.2f us）的流水计数，无法判断瓶颈单元。",
	"no pipe is the limit, so overlap copies and arithmetic with double buffering, or use larger tiles":                                                          "没有流水接近饱和，可用双缓冲重叠搬运与计算，或增大 tile",
	"arithmetic is the limit, so only fewer or cheaper instructions will help":                                                                                   "瓶颈在计算，需减少指令数量或改用更廉价的指令",
	"the scalar unit is the limit, so look for loops over elements, GetValue and SetValue, and small tiles":                                                      "瓶颈在标量单元，应检查逐元素循环、GetValue/SetValue 以及过小的 tile",
	"moving data is the limit, so copy less, or in larger aligned pieces":                                                                                        "瓶颈在数据搬运，应减少搬运量或使用更大且对齐的数据块",
	"On the slowest case (%s, %.2f us) the busiest pipe is %s, at %.0f%%: %s.":                                                                                   "最慢用例（%s，%.2f us）中最忙的流水是 %s，占用 %.0f%%：%s。",
	"Inputs and outputs move at up to %.1f GB/s (%s); no memory bandwidth is published for the %s to set that against.":                                          "输入输出的最高带宽为 %.1f GB/s（%s）；%s 没有公开的内存带宽可供对比。",
	"memory bandwidth is not what limits these shapes":                                                                                                           "内存带宽不是这些 shape 的瓶颈",
	"so the data comes from the L2 cache, or part of it is never read":                                                                                           "说明数据来自 L2 缓存，或有一部分未被读取",
	"little can be gained without moving less data":                                                                                                              "不减少数据量则提升空间有限",
	"Inputs and outputs move at up to %.1f GB/s (%s), %.1f%% of the %s's %.0f GB/s: %s.":                                                                         "输入输出的最高带宽为 %.1f GB/s（%s），达到 %.1f%%（%s 的上限为 %.0f GB/s）：%s。",
	"time grows about in step with size":                                                                                                                         "耗时大致随规模线性增长",
	"a fixed cost, such as the launch, takes most of the small case's time":                                                                                      "小用例的耗时主要是启动等固定开销",
	"time grows faster than size":                                   "耗时增长快于规模增长",
	"From %s to %s the elements grow %.1fx and the time %.1fx: %s.": "从 %s 到 %s，元素数变为 %.1f 倍，耗时变为 %.1f 倍：%s。",
	"no regression":                          "没有性能回退",
	"the change is faster":                   "性能有提升",
	"the cases marked slower have regressed": "标记为变慢的用例存在性能回退",
	"too noisy to tell":                      "噪声过大，无法判断",
	"Against the base revision, the time of %d cases changed by %+.1f%%, give or take %.1f%%: %s.": "与基准版本相比，%d 个用例的耗时变化为 %+.1f%%（±%.1f%%）：%s。",
}
