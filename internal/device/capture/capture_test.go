package capture

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	said "github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/sheet"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const header = "Device_id,Op Name,OP Type,Task Start Time(us),Task Duration(us),Input Shapes,aiv_vec_ratio\n"

const plain = header + `0,aclnnAdd_Add,Add,1790000000000000.001	,1234.500,"""8,16""",0.5
0,aclnnAdd_Add,Add,1790000000000001.001	,2.250,"""8,16""",0.5
0,N/A,N/A,1790000000000002.001	,0.021,N/A,N/A
0,mine,N/A,1790000000000003.001	,7.000,N/A,N/A
0,aclnnAdd_Add,Add,1790000000000004.001	,3.250,"""8,16""",0.5
`

const plainSummary = "Add 3 1240 3.25 map[vec:0.5]; mine 1 7 7 map[]"

func folder(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal(name, err)
		}
	}
	return dir
}

func spell(path string) string {
	summary, err := Summarise(path)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, k := range summary.Kernels {
		var median any = "?"
		if k.MedianUS != nil {
			median = *k.MedianUS
		}
		parts = append(parts, fmt.Sprintln(k.Name, k.Count, k.TotalUS, median, k.Pipes))
	}
	return strings.ReplaceAll(strings.Join(append(parts, xslices.Map(summary.Notes, said.Message.String)...), "; "), "\n", "")
}

func spellText(t testing.TB, text string) string {
	return spell(filepath.Join(folder(t, map[string]string{"a.csv": text}), "a.csv"))
}

// resave writes a CSV text again with another separator, and each number as a spreadsheet would show it.
func resave(text string, comma rune, number func(string) string) string {
	rows, _ := csv.NewReader(strings.NewReader(text)).ReadAll()
	for _, row := range rows {
		for i, cell := range row {
			if value, err := strconv.ParseFloat(strings.TrimSpace(cell), 64); err == nil && value > 1e11 {
				row[i] = number(fmt.Sprintf("%.5E", value))
			} else if err == nil {
				row[i] = number(strconv.FormatFloat(value, 'f', -1, 64))
			}
		}
	}
	var out strings.Builder
	writer := csv.NewWriter(&out)
	writer.Comma, writer.UseCRLF = comma, true
	_ = writer.WriteAll(rows)
	return out.String()
}

func asSaved(text string) map[string]string {
	same := func(s string) string { return s }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(resave(text, '\t', same))
	return map[string]string{
		"BOM and CRLF":  "\ufeff" + resave(text, ',', same),
		"CR":            strings.ReplaceAll(resave(text, ',', same), "\n", ""),
		"UTF-16":        utf16,
		"decimal comma": "sep=;\r\n" + resave(text, ';', func(s string) string { return strings.Replace(s, ".", ",", 1) }),
		"title":         "\xd0\xd4\xc4\xdc, \"run 3\n,,,\n\n" + strings.TrimRight(text, "\r\n") + "\n,,,\nTotal,,,,99\nmeasured on Monday",
	}
}

func TestAsASpreadsheetSavesIt(t *testing.T) {
	variants := asSaved(plain)
	variants["as written"] = plain
	variants["no last newline"] = strings.TrimSpace(plain)
	variants["thousands"] = strings.Replace(plain, "1234.500", `"1,234.50"`, 1)
	variants["full width"] = strings.Replace(plain, "2.250", "２．２５", 1)
	variants["percent"] = strings.ReplaceAll(plain, ",0.5\n", ",50%\n")
	variants["headings"] = strings.NewReplacer("Task Duration(us)", " task duration （μs）", "OP Type", "op_type").Replace(plain)
	variants["repeated header"] = strings.Replace(plain, "0,mine", header+"0,mine", 1)
	for name, text := range variants {
		if got := spellText(t, text); got != plainSummary {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func manyKernels(count int) string {
	var text strings.Builder
	text.WriteString("Name,Duration(us)\n")
	for i := range count {
		fmt.Fprintf(&text, "k%d,1\n", i)
	}
	return text.String()
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                            "empty",
		"a,b\n1,2\n":                  "no header",
		"PK\x03\x04":                  "workbook",
		plain[:len(plain)-20]:         "line 6: the last row is cut off",
		header + "0,k,K,1\n":          `line 2: the row ends before "Task Duration(us)"`,
		header + "0,k,K,1,fast,,\n":   `line 2: "fast" under "Task Duration(us)"`,
		header + "0,k,K,1,-1,,\n":     `"-1"`,
		header + "0,k,K,1,inf,,\n":    `"inf"`,
		header + "0,k,K,1,2,5,,0,5\n": "9 values under 7 headings",
		header + `0,k,K,1,"1,234",,`:  "decimals or thousands",
		plain + `0,k,K,1,"1,5",,`:     `line 7: "1,5"`,
		"\n" + header + "0,\"k,K\n":   "line 3: extraneous or missing",
		header + `0,"` + strings.Repeat("k\n", sheet.MaxRowSize):            "longer than the limit",
		"Name,Type,Duration(us),Input Shapes\n" + `"k,K,5,""8,16"""` + "\n": "line 2: the whole row is in one cell",
		"Name;Start Time(us);Duration(us)\nk;1,79E+15;1.234\n":              "k 1 1234 1234",
		strings.Repeat("title\n", sheet.HeadSize/6) + plain:                 "its first 256 KiB have no header",
		strings.Repeat("a,", maxColumns) + header:                           "more than the limit of 1000 columns",
		manyKernels(maxKernels + 1):                                         "line 50002: more than the limit of 50000 different kernels",
		"OP Type,Count,Total Time(us)\n,1,2\n":                              "rows without an OP Type are left out",
		"OP Type,Count,Total Time(us)\nAdd,1.5,2\n":                         "whole",
		header + "0,k,K,1,N/A,,\n0,k,K,1,4,,\n":                             "K 2 4 4 map[]; 1 of the launches have no duration",
		header:                                                              "no kernel was recorded",
	} {
		if got := spellText(t, text); !strings.Contains(got, want) {
			t.Errorf("%.200q: got %s, want %s", text, got, want)
		}
	}
}

func TestFolders(t *testing.T) {
	const (
		one       = header + "0,k,K,1,5,,\n"
		statistic = "OP Type,Core Type,Count,Total Time(us)\nK,AI_CORE,2,3\nK,MIX_AIC,1,4\n"
		output    = "PROF_1/mindstudio_profiler_output/"
		basic     = "Op Name,Op Type,Task Duration(us),Block Dim,Pid,Current Freq,Rated Freq,\nk_0,vector,10,2,1,800,1800,\n"
		pipes     = "block_id,sub_block_id,aic_cube_ratio,aiv_vec_ratio,\n0,vector0,NA,0.2,\n1,vector0,NA,0.4,\n"
	)
	for want, files := range map[string]map[string]string{
		"K 1 5 5 map[]": {
			"w_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv": "Name,Type,Duration(us)\nk,K,5\n",
			"w_ascend_pt/ASCEND_PROFILER_OUTPUT/op_statistic.csv":   statistic, "w_ascend_pt/" + output + "op_summary_1.csv": one,
		},
		"K 2 10 5": {
			output + "op_summary_slice_0_20260101000000.csv": plain, output + "op_summary_slice_0_20260102000000.csv": one,
			output + "op_summary_slice_1_20260102000001.csv": one, "PROF_1/device_0/summary/op_summary_0_1_1.csv": plain,
		},
		"K 3 15 5":                    {"PROF_1/device_0/summary/op_summary_0_1_1.csv": one, "PROF_1/device_1/summary/op_summary_1_1_1.csv": one, "PROF_2/Op_Summary.CSV": one},
		"K 1 5 5":                     {"第一次.csv": one, "notes.csv": "a,b\n1,2\n", "operator_memory.csv": "Name,Size(KB),Duration(us)\nk,1,9\n"},
		"K 1 5 5 ":                    {output + "before.csv": one, output + "op_statistic_1.csv": statistic},
		"K 2 10 5 ":                   {output + "before.csv": one, "PROF_2/op_summary.csv": one},
		"K 1 5 5 map[]; copy.csv":     {"op_summary.csv": one, "copy.csv": one},
		"K 3 7 ?":                     {"totals.csv": statistic},
		"K 3 7 ? map[]; op_statistic": {"op_statistic.csv": statistic},
		"k_0 2 20 10 map[vec:0.3]; k_0 ran at 800 of 1800 MHz": {
			"OPPROF_1/k/0/OpBasicInfo_1.csv": basic, "OPPROF_1/k/0/PipeUtilization_2.csv": pipes, "OPPROF_1/k/1/OpBasicInfo_3.csv": basic,
		},
	} {
		if got := spell(folder(t, files)); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := spell(folder(t, map[string]string{"PROF_1/host/info.json": ""})); !strings.Contains(got, "--export=on") {
		t.Error(got)
	}
	if got := spell(folder(t, map[string]string{"op_summary.xlsx": "PK\x03\x04"})); !strings.Contains(got, "op_summary.xlsx does not end in .csv") {
		t.Error(got)
	}
	const memory = "block_id,sub_block_id,read_main_memory_datas(KB),write_main_memory_datas(KB),\n0,vector0,30,20,\n"
	for rows, want := range map[string]float64{"": 0, "1,vector0,50,NA,\n": 10.24} {
		summary, err := Summarise(filepath.Join(folder(t, map[string]string{"OpBasicInfo.csv": basic, "Memory.csv": memory + rows}), "Memory.csv"))
		if err != nil || summary.Kernels[0].BandwidthGBs != want {
			t.Errorf("got %+v, %v; want %v GB/s", summary, err, want)
		}
	}
}

func TestLaunchesComeInTheOrderOfTheirStart(t *testing.T) {
	// A float64 cannot tell these times apart.
	launches, _, err := Launches(folder(t, map[string]string{"op_summary.csv": header + "0,b,B,1790000000000000.002\t,1,,\n0,a,A,1790000000000000.001\t,1,\"\"\"8,16\"\"\",\n"}))
	if err != nil || len(launches) != 2 || launches[0].Name != "a" || launches[0].InputShapes != "8,16" {
		t.Errorf("%+v, %v", launches, err)
	}
}

func TestALaunchWithoutAStartKeepsItsPlace(t *testing.T) {
	launches, _, err := Launches(folder(t, map[string]string{"op_summary.csv": header + "0,a,A,5,1,,\n0,b,B,N/A,1,,\n0,c,C,7,1,,\n"}))
	if err != nil || len(launches) != 3 || launches[1].Name != "b" {
		t.Errorf("%+v, %v", launches, err)
	}
}

func TestACaptureThatIsCutGivesNoOtherLaunch(t *testing.T) {
	const whole = "Name,Type,Duration(us)\nfirst,K,12.5\nsecond,K,34.25\n"
	all, _, _ := Launches(folder(t, map[string]string{"kernel_details.csv": whole}))
	for size := range len(whole) {
		launches, _, err := Launches(folder(t, map[string]string{"kernel_details.csv": whole[:size]}))
		if atRowEnd := strings.HasSuffix(whole[:size], "\n"); (err == nil) != atRowEnd || !slices.Equal(launches, all[:len(launches)]) {
			t.Errorf("%q: %+v, %v", whole[:size], launches, err)
		}
	}
}

func TestRecordedCaptures(t *testing.T) {
	files, _ := filepath.Glob(testrig.Sample(t, "*", "*.csv"))
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		summary, err := Summarise(file)
		if err != nil || (len(summary.Kernels) == 0) != strings.Contains(file, "no_kernel") {
			t.Errorf("%s: %+v, %v", file, summary, err)
			continue
		}
		if strings.Contains(file, "msprof_op") && !strings.Contains(file, "Basic") {
			continue
		}
		count := 0
		for _, k := range summary.Kernels {
			count += k.Count
		}
		if rows := strings.Count(strings.TrimSpace(string(data)), "\n"); count != rows && count > 0 && !strings.Contains(file, "statistic") {
			t.Errorf("%s: %d launches in %d rows", file, count, rows)
		}
		for name, text := range asSaved(string(data)) {
			if got, want := spellText(t, text), spellText(t, string(data)); got != want {
				t.Errorf("%s, %s:\n got %.300s\nwant %.300s", file, name, got, want)
			}
		}
	}
}

func TestAgreesWithTheVendorsStatistics(t *testing.T) {
	for launches, statistics := range map[string]string{
		"msprof/op_summary_l1_aclnn_slice.csv":        "msprof/op_statistic_l1_aclnn_slice.csv",
		"torch_npu/kernel_details_level1.csv":         "torch_npu/op_statistic_level1.csv",
		"torch_npu/kernel_details_direct_mangled.csv": "torch_npu/op_statistic_direct_mangled.csv",
	} {
		ours, _ := Summarise(testrig.Sample(t, launches))
		theirs, _ := Summarise(testrig.Sample(t, statistics))
		// op_statistic leaves communication out, and rounds after it has summed.
		kernels := slices.DeleteFunc(ours.Kernels, func(k Kernel) bool { return strings.HasPrefix(k.Name, "hcom_") })
		if !slices.EqualFunc(kernels, theirs.Kernels, func(a, b Kernel) bool {
			return a.Name == b.Name && a.Count == b.Count && math.Abs(a.TotalUS-b.TotalUS) <= 0.001*float64(a.Count)+1e-9 && math.Abs(a.MaxUS-b.MaxUS) < 0.002
		}) {
			t.Errorf("%s:\n%+v\n%+v", launches, kernels, theirs.Kernels)
		}
	}
}

func TestCommand(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("a.csv", plain)
	repo.Write("b.csv", "a,b\n")
	for args, want := range map[string]string{
		"a.csv":               "exit 0 Count Total us Share Median us Mean us Min us Max us Kernel 3 1240.000 99.4% 3.250 413.333 2.250 1234.500 Add (vec 50%)",
		"a.csv --format json": `"kernels": [ { "name": "Add", "count": 3, "total_us": 1240, "median_us": 3.25,`,
		"--format json a.csv": `exit 0 { "version": 1,`,
		"b.csv":               "exit 3",
		"c.csv":               "exit 2",
	} {
		out := repo.Run(nil, "opdev-action", strings.Fields("profile "+args)...)
		if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, want) {
			t.Errorf("%s: %s", args, got)
		}
	}
}

func FuzzTable(f *testing.F) {
	for _, text := range asSaved(plain) {
		f.Add(text)
	}
	f.Add("OP Type,Count,Total Time(us)\nAdd,2,1e3\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := openTable(strings.NewReader(text))
		s := summariser{tallies: map[string]*tally{}}
		if err != nil || table.kind != launchRows && table.kind != statistics || s.read(table, "") != nil || table.err != nil {
			return
		}
		for _, k := range s.finish(nil).Kernels {
			if !(k.TotalUS >= 0) || math.IsInf(k.TotalUS+k.MinUS, 0) || k.Count < 1 {
				t.Errorf("%+v", k)
			}
		}
	})
}

// However a spreadsheet writes a time, it is read as that time.
func FuzzTimeAsASpreadsheetWritesIt(f *testing.F) {
	f.Add(uint32(1234500), uint8(0), uint8(3), true)
	f.Add(uint32(1234000), uint8(1), uint8(0), true)
	f.Add(uint32(1234500), uint8(3), uint8(0), true)
	f.Fuzz(func(t *testing.T, ns uint32, locale, decimals uint8, grouped bool) {
		tag := []language.Tag{language.English, language.German, language.French, language.MustParse("de-CH")}[locale%4]
		options := []number.Option{number.Scale(int(decimals % 4))}
		if !grouped {
			options = append(options, number.NoSeparator())
		}
		show := func(value float64) string { return message.NewPrinter(tag).Sprint(number.Decimal(value, options...)) }
		text := fmt.Sprintf("Name;Duration(us);aiv_vec_ratio\nk;%s;%s\n", show(float64(ns)/1000), message.NewPrinter(tag).Sprint(number.Decimal(0.25)))
		table, err := openTable(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		var got float64
		table.launches(func(l Launch) { got = l.US })
		if math.Abs(got-float64(ns)/1000) > 0.51*math.Pow10(-int(decimals%4)) {
			t.Errorf("%q was read as %v, %v", text, got, table.err)
		}
	})
}

// BenchmarkMillionRows reports the peak memory of this whole process, so run it alone, with -run '^$'.
func BenchmarkMillionRows(b *testing.B) {
	const rows, fillers = 1_000_000, 39 // an Atlas A2 capture has 46 columns
	path := filepath.Join(b.TempDir(), "op_summary.csv")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, strings.TrimSpace(header)+strings.Repeat(",aiv_mte2_ratio,aiv_time(us),aiv_total_cycles", fillers/3))
	filler := strings.Repeat(",0.156,9.709,699063", fillers/3)
	for i := range rows {
		fmt.Fprintf(out, "0,aclnnOp%d_AiCore,Op%[1]d,%d.250\t,%d.%03d,\"\"\"8,4096;4096\"\"\",0.25%s\n", i%200, 1790000000000000+i, 2+i%97, i%1000, filler)
	}
	if out.Flush() != nil || file.Close() != nil {
		b.Fatal("the capture could not be written")
	}
	for b.Loop() {
		if summary, err := Summarise(path); err != nil || summary.Kernels[0].Count != rows/200 {
			b.Fatal(err)
		}
	}
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
}
