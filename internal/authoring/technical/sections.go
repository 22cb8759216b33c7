package technical

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring/facts"
	"github.com/ascend-opdev/opdev/internal/authoring/page"
	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/opdef"
	"github.com/ascend-opdev/opdev/internal/source/schema"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

type writer struct {
	*page.Page
	*Document
}

// maxItems keeps the page of a large operator short enough to scan.
const maxItems = 60

func (w writer) list(english, chinese string, items []string) {
	if len(items) > maxItems {
		items = append(items[:maxItems:maxItems], w.more(len(items)))
	}
	w.List(w.Pick(english, chinese), items)
}

func (w writer) more(all int) string {
	return w.Say("%d more are not shown.", "另有 %d 项未列出。", all-maxItems)
}

func (w writer) overview() {
	quotes := facts.Purpose(w.op)
	if w.Quotes(quotes); quotes == nil && w.call != nil && w.call.Doc != "" {
		w.Add(w.Cite(mdtext.Text(w.call.Doc), w.call.Place))
	} else if quotes == nil {
		w.Add(w.Unknown("what the operator is for, which no design says.", "没有设计文档说明该算子的用途。"))
	}
	var items []string
	if w.call != nil {
		items = append(items, w.Cite(w.Say("Python calls it as %s", "Python 调用方式为 %s", mdtext.Code(w.call.String())), w.call.Place))
	}
	if w.def != nil {
		items = append(items, w.Cite(w.Say("CANN knows it as the OpDef %s", "在 CANN 中注册为 OpDef %s", mdtext.Code(w.def.Name)), project.Place{Path: w.def.Path, Line: w.def.Line}))
		items = append(items, w.Chips(w.def)...)
	}
	if w.List("", items); items == nil {
		w.Add(w.Unknown("how it is called: no schema, OpDef or function of its name was found.", "未找到同名的 schema、OpDef 或函数，调用方式无法确定。"))
	}
}

// arguments appends the table of the call's tensors, or of its other arguments. One without a type counts as a tensor if it has no default.
func (w writer) arguments(tensors bool) {
	if w.call == nil {
		return
	}
	var rows [][]string
	add := func(a schema.Argument, role string) {
		if (strings.Contains(a.Type, "Tensor") || a.Type == "" && a.Default == "") == tensors {
			rows = append(rows, []string{mdtext.Code(a.Name), role, mdtext.Code(a.Type), mdtext.Code(a.Default), w.Link(w.call.Place)})
		}
	}
	for _, a := range w.call.Arguments {
		if a.Mutable {
			add(a, w.Say("input, written in place", "输入，原地修改"))
		} else {
			add(a, w.Say("input", "输入"))
		}
	}
	designed := xslices.Filter(facts.Designed(w.op), func(row design.Parameter) bool { return row.Output })
	for i, a := range w.call.Returns {
		if len(designed) == len(w.call.Returns) {
			a.Name = cmp.Or(a.Name, designed[i].Name)
		}
		a.Name = cmp.Or(a.Name, fmt.Sprintf("result[%d]", i))
		add(a, w.Say("result", "返回值"))
	}
	w.Table(w.Say("In Python | Role | Type | Default | Source", "Python 参数 | 类别 | 类型 | 默认值 | 出处"), rows)
}

func (w writer) ports(roles ...opdef.Role) {
	if w.def != nil {
		w.Ports(w.def, roles...)
	}
}

func (w writer) inputsAndOutputs() {
	w.arguments(true)
	w.ports(opdef.Input, opdef.Output)
	var designed []string
	for _, row := range facts.Designed(w.op) {
		if row.Tensor {
			designed = append(designed, w.Cite(mdtext.Code(row.Name)+" – "+w.Clauses(w.Codes(row.Dtypes), row.Description, row.Constraint), project.Place{Path: w.op.DesignPath(), Line: row.Line}))
		}
	}
	w.list("The design says of them:", "设计文档的说明：", designed)
	w.list("The host allocates tensors, or infers the outputs, in:", "Host 分配张量或推导输出的语句：", w.States(w.host.Outputs))
	switch {
	case w.def != nil && len(w.def.Own(opdef.Output)) == 0:
		w.Add(w.Inference("the OpDef declares no output, so the kernel works on its inputs in place.", "OpDef 没有声明输出，因此 Kernel 原地修改其输入。"))
	case w.host.Outputs == nil:
		w.Add(w.Unknown("the shapes of the outputs. No statement that allocates or infers them was found, so they may be the caller's to give.", "未找到分配或推导输出的语句，输出的形状可能由调用方决定。"))
	}
}

func (w writer) runtimeParameters() {
	w.arguments(false)
	w.ports(opdef.Attr)
	w.list("The kernel takes:", "Kernel 的形参：", w.States(w.kernel.Entries))
	w.list("The tiling data holds:", "Tiling 数据的字段：", w.States(w.host.Fields))
	if w.kernel.Entries == nil {
		w.Add(w.Unknown("what the kernel takes: no kernel function was found among the operator's files.", "算子的文件中未找到核函数，其形参无法确定。"))
	}
}

func (w writer) tilingDesign() {
	w.split()
	w.Heading(3, w.Pick("The host's statements", "Host 的语句"))
	w.list("The host asks about the chip:", "Host 查询的芯片信息：", w.States(w.host.Platform))
	w.list("Constants:", "常量：", w.States(w.host.Constants))
	w.list("The assignments that the checks and the launch depend on, in source order:", "检查和启动参数所依赖的赋值，按源码顺序：", w.States(w.host.Steps))
	w.list("It fills in the tiling data:", "Tiling 数据的填写：", w.States(w.host.Stores))
	w.list("The launch:", "启动：", w.States(w.host.Launches))
	w.list("The workspace:", "Workspace：", w.States(w.host.Workspace))
	if w.host.Launches == nil {
		w.Add(w.Unknown("how the work is split: no launch and no `SetBlockDim` was found in the host.", "Host 中未找到启动语句或 `SetBlockDim`，任务的切分方式无法确定。"))
	} else if w.host.Workspace == nil {
		w.Add(w.Inference("the host assigns nothing that is named as a workspace, so the operator needs none of its own.", "Host 中没有以 workspace 命名的赋值，因此算子不需要自己的 workspace。"))
	}
}

func (w writer) kernelDesign() {
	w.list("The Catlass components:", "Catlass 组件：", w.States(w.kernel.Components))
	w.list("Each core finds its data by:", "各核定位数据的语句：", w.States(w.kernel.Cores))
	w.buffers()
	w.pipeline()
	w.Heading(3, w.Pick("What is computed", "计算过程"))
	var rows [][]string
	for _, run := range w.kernel.Runs[:min(maxItems, len(w.kernel.Runs))] {
		rows = append(rows, []string{mdtext.Code(run.Function), w.Codes(run.When), w.Codes(run.Calls), w.Link(run.Place)})
	}
	if rows == nil {
		w.Add(w.Unknown("what the kernel does: no call was found in its files.", "Kernel 文件中未找到任何调用，其行为无法确定。"))
		return
	}
	w.Add(w.Say("Each function's calls, as they are written, without those that only manage queues and events:", "各函数中的调用（按书写顺序，不含队列和同步操作）："))
	if w.Table(w.Say("Function | Under | Calls | Source", "函数 | 条件 | 调用 | 出处"), rows); len(w.kernel.Runs) > maxItems {
		w.Add(w.more(len(w.kernel.Runs)))
	}
	w.list("Masks and selections:", "掩码与选择：", w.States(w.kernel.Masks))
	w.list("Reductions:", "归约：", w.States(w.kernel.Reductions))
	if w.list("Writes to global memory:", "写回全局内存：", w.States(w.kernel.WriteBacks)); w.kernel.WriteBacks == nil {
		w.Add(w.Unknown("where the results are written back; a library or a macro may do that.", "未找到写回结果的语句，可能由库或宏完成。"))
	}
}

func (w writer) fileLayout() {
	var rows [][]string
	listed := map[string]bool{w.path: true}
	add := func(english, chinese string, names ...string) {
		for _, name := range names {
			if !listed[name] && w.op.Project.Files.Has(name) {
				listed[name], rows = true, append(rows, []string{w.Link(project.Place{Path: name}), w.Pick(english, chinese)})
			}
		}
	}
	if w.def != nil {
		add("OpDef", "OpDef 注册", w.def.Path)
	}
	for _, field := range w.host.Fields {
		add("tiling data", "Tiling 数据", field.Path)
	}
	add("host and kernel", "Host 与 Kernel", w.op.ModulePath())
	add("host", "Host", w.op.HostFiles()...)
	add("kernel", "Kernel", w.op.KernelFiles()...)
	for _, entry := range w.op.Entries() {
		if entry.Kind != project.Source {
			add("declaration or registration", "声明或注册", entry.Path)
		}
	}
	add("included or imported", "被包含或导入", w.op.Dependencies()...)
	add("tests", "测试", w.op.Tests()...)
	add("design", "设计文档", w.op.DesignPath())
	add("test cases", "用例文档", w.op.Cases().Files()...)
	add("README", "README", w.op.ReadmePath())
	w.Table(w.Say("File | Role", "文件 | 作用"), rows)
}

func (w writer) buildEntry() {
	script := path.Join(w.op.Root().Dir, "build.sh")
	switch build, _ := w.op.ConfiguredBuild(); {
	case build.Command != "":
		w.Add(w.Cite(w.Say("The configured build is %s", "配置的构建命令为 %s", mdtext.Code(build.Command)), project.Place{Path: config.FileName}))
	case w.op.IsTriton():
		w.Add(w.Inference("there is nothing to build, since Triton compiles a kernel at its first launch.", "Triton 在首次启动时编译 Kernel，因此无需单独构建。"))
	case w.op.Project.Files.Has(script):
		w.Add(w.Inference("%s builds it, being the nearest such script.", "最近的构建脚本是 %s，算子应由它构建。", w.Link(project.Place{Path: script})))
	default:
		w.Add(w.Unknown("the command that builds it: there is no `build.sh` above it, and none is configured.", "上级目录没有 `build.sh`，也未配置构建命令。"))
	}
	w.list("Build files name it in:", "构建文件中提到该算子的位置：", w.States(facts.BuildLines(w.op)))
	sites := facts.CallSites(w.op)
	if w.list("Python calls it in:", "Python 中的调用位置：", w.States(sites)); sites == nil && !w.op.IsTriton() {
		w.Add(w.Unknown("its callers. No Python file here calls it through `torch.ops`.", "仓库中没有 Python 文件通过 `torch.ops` 调用它，调用方无法确定。"))
	}
}

func (w writer) limitations() {
	w.list("The design states:", "设计文档的约束：", xslices.Map(facts.Limits(w.op), func(limit facts.Quote) string { return w.Cite(limit.Text, limit.Place) }))
	w.list("The host's checks, but for those of null pointers and status codes:", "Host 的检查（不含空指针和状态码检查）：", w.Checks(facts.Checks(w.op)))
	w.list("**Unknown:** what these places do, since they could not be parsed:", "**未知**：以下位置无法解析，其内容未列入本文：", xslices.Map(w.kernel.Unread, w.Link))
	w.Add(w.Unknown("what callers must ensure beyond this, and how the operator behaves on a chip. Nothing was run to write this page.", "调用方还须满足哪些条件，以及算子在芯片上的实际表现。编写本文时未运行任何代码。"))
}

func (w writer) summary() {
	var items []string
	if w.call != nil || w.def != nil {
		at, name := project.Place{}, w.op.Name
		if w.def != nil {
			at, name = project.Place{Path: w.def.Path, Line: w.def.Line}, w.def.Name
		}
		if w.call != nil {
			at, name = w.call.Place, w.call.Callee
		}
		items = append(items, w.Cite(w.Say("The way in is %s", "对外入口是 %s", mdtext.Code(name)), at))
	}
	if len(w.host.Launches) > 0 {
		items = append(items, w.Say("To change the tiling, start from %s.", "修改 Tiling 可从 %s 入手。", w.Link(w.host.Launches[len(w.host.Launches)-1].Place)))
	}
	for _, entry := range w.kernel.Entries {
		name, _, _ := strings.Cut(entry.Code, "(")
		items = append(items, w.Cite(w.Say("Device code starts in %s", "设备侧函数是 %s", mdtext.Code(name)), entry.Place))
	}
	if w.op.Tests() == nil {
		items = append(items, w.Unknown("how it is tested: there is no %s.", "没有 %s，测试情况无法确定。", mdtext.Code("test_"+w.op.Name+".py")))
	}
	w.List("", items)
}
