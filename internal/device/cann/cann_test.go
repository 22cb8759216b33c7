package cann

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

// machine writes executable files, in which ROOT stands for their folder, and returns that folder.
func machine(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "ROOT", root)), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func envOn(root string, variables ...string) []string {
	env := []string{"HOME=" + root, "PATH=" + root + "/bin:/usr/bin:/bin"}
	for _, variable := range variables {
		env = append(env, strings.ReplaceAll(variable, "ROOT", root))
	}
	return env
}

func TestActivate(t *testing.T) {
	const info = "/x86_64-linux/ascend_toolkit_install.info"
	root := machine(t, map[string]string{
		"old/ascend-toolkit/set_env.sh":                   "echo hello; export ASCEND_HOME_PATH=ROOT/old/ascend-toolkit/latest LD_LIBRARY_PATH=/l:$UNSET; [ -d /nowhere ] && true",
		"old/ascend-toolkit/latest" + info:                "innerversion=V1\r\nversion=8.1.RC1\r\n",
		"old/ascend-toolkit/latest/compiler/version.info": "Version=7.7",
		"new/cann-8.5.0/set_env.sh":                       "export ASCEND_HOME_PATH=ROOT/new/cann-8.5.0",
		"new/cann-8.5.0" + info:                           "version=8.5.0",
		"exits/set_env.sh":                                "exit 0",
		"two/cann-1/set_env.sh":                           "",
		"two/cann-2/set_env.sh":                           "echo no driver >&2; exit 1",
	})
	for home, want := range map[string]string{
		"old/ascend-toolkit/latest": "8.1.RC1", "old/ascend-toolkit/latest/": "8.1.RC1", "old": "8.1.RC1", "new/cann-8.5.0": "8.5.0", "new": "8.5.0",
		"old/ascend-toolkit/typo": "no set_env.sh", "two": "2 CANN releases", "two/cann-1": "does not set", "two/cann-2": "no driver", "exits": "ends the shell",
	} {
		toolkit, err := Activate(context.Background(), envOn(root, "ASCEND_HOME_PATH=ROOT/"+home, "GITHUB_TOKEN=t"))
		switch {
		case err != nil:
			if want[0] == '8' || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "ASCEND_HOME_PATH") {
				t.Errorf("%s: %v", home, err)
			}
		case toolkit.Version != want || environ.Get(toolkit.Env, "ASCEND_RUNTIME_PATH") != toolkit.Home+"/runtime" || environ.Get(toolkit.Env, "GITHUB_TOKEN") != "":
			t.Errorf("%s: %+v", home, toolkit)
		}
	}
}

func TestActivatePython(t *testing.T) {
	python := "#!/bin/sh\nexec " + testrig.Python(t) + " \"$@\"\n"
	root := machine(t, map[string]string{
		"it's/envs/npu/bin/python": python, "it's/envs/npu/conda-meta/history": "", "it's/envs/npu/etc/conda/activate.d/a.sh": "export HOOKED=yes",
		".conda/environments.txt": "/elsewhere\nROOT/it's/envs/npu\n", "bin/python3": "#!/bin/sh\necho broken >&2; exit 1",
	})
	prefix := root + "/it's/envs/npu"
	for _, named := range []string{"npu", prefix, prefix + "/bin/python"} {
		found, err := ActivatePython(context.Background(), named, envOn(root, "CONDA_DEFAULT_ENV=base"), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		shim, _ := proc.LookPath("python3", found.Env)
		if found.Path != prefix+"/bin/python" || environ.Get(found.Env, "HOOKED") != "yes" || exec.Command(shim, "-c", "").Run() != nil {
			t.Errorf("%s: %+v", named, found)
		}
		if found.Require("torch") != nil || found.Require("torch", "torch_npu") == nil {
			t.Errorf("packages: %v", found.Packages)
		}
	}
	for variable, want := range map[string]string{"CONDA_DEFAULT_ENV=base": "base environment", "OPDEV_PYTHON=nope": "neither", "A=": "broken"} {
		if _, err := ActivatePython(context.Background(), "", envOn(root, variable), t.TempDir()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--python") {
			t.Errorf("%s: %v", variable, err)
		}
	}
}

// seen describes what Devices makes of an npu-smi that prints these answers.
func seen(t *testing.T, table, mapping, board string, variables ...string) string {
	root := machine(t, map[string]string{
		"table": table, "mapping": mapping, "board": board,
		"bin/npu-smi": "#!/bin/sh\ncase $2 in -m) cat ROOT/mapping;; -t) cat ROOT/board;; *) cat ROOT/table;; esac",
	})
	devices, err := Devices(context.Background(), envOn(root, variables...))
	if err != nil {
		return err.Error()
	}
	var words []string
	for _, d := range devices {
		words = append(words, fmt.Sprint(d.ID, map[bool]string{true: "*"}[d.Busy]))
	}
	return fmt.Sprint(devices[0].SoC, " ", devices[0].Key(), " ", words)
}

const a3Board = "\tChip Name   : Ascend910\n\tNPU Name    : 9382\n"

func TestRecordedTables(t *testing.T) {
	for name, want := range map[string]string{
		"910B2C":             "Ascend910B2C 0000-19-00.0-0 [1 0*]",
		"A3":                 "Ascend910_9382 0000-9C-00.0-0 [0 1 2 3*]",
		"310P3":              "Ascend310P3 0000-07-00.0-0 [0 1]",
		"910A_shown_as_910B": "Ascend910B 0000-C1-00.0-0 [0 1 2 3 4 5 6 7]",
	} {
		table, err := os.ReadFile(testrig.Sample(t, "env", "npu-smi_"+name+".txt"))
		if got := seen(t, string(table), "", a3Board); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
}

const threeChips = `| NPU Name | Health | Power |
| 2 NAME | Alarm | 9 |
| 0      | 0:1:0 | 0 |
| 3 NAME | OK    | 9 |
| 0      | 0:2:0 | 0 |
| 5 NAME | OK    | 9 |
| 0      | 0:3:0 | 0 |
| NPU Chip | Process id | Process name |
| 3 0      | 77         | python       |
`

func TestDevices(t *testing.T) {
	const mapping = "NPU ID  Slot ID  Chip ID  Chip Logic ID  Chip Phy-ID  Chip Name\n3 9 0 6 1 Ascend 910B4\n3 9 1 - - Mcu\n5 9 0 7 2 Ascend 910B4\n"
	for _, test := range []struct{ name, mapping, board, variable, want string }{
		{"910B4", "", "", "A=", "Ascend910B4 0-3-0-0 [2 1*]"},
		{"910B4", mapping, "", "A=", "[7 6*]"},
		{"910B4", mapping, "", VisibleDevices + "=6, 6", "[6*]"},
		{"910B4", mapping, "", VisibleDevices + "=3", `names the device "3"`},
		{"910B4", "", "", VisibleDevices + "=0", "state Alarm"},
		{"910B4", "NPU ID  Chip ID  Chip Logic ID\n3 0 0\n5 0 1\n", "", "A=", "two devices seem to have the logical ID 0"},
		{"Ascend910", "", a3Board, "A=", "Ascend910_9382 "},
		{"Ascend910", "", "", "A=", "set SOC_VERSION"},
		{"Ascend910", "", "", "SOC_VERSION=ascend910_9391", "Ascend910_9391 "},
		{"Ascend950PR", "", "Chip Name : Ascend950PR\nNPU Name : 9579", "A=", "Ascend950PR_9579 "},
	} {
		if got := seen(t, strings.ReplaceAll(threeChips, "NAME", test.name), test.mapping, test.board, test.variable); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
	if got := seen(t, "dcmi module initialize failed\n", "", ""); !strings.Contains(got, "no device") {
		t.Error(got)
	}
}

func FuzzParseInfo(f *testing.F) {
	f.Add(threeChips, "NPU ID Chip ID Chip Logic ID\n3 0 4\n3")
	f.Fuzz(func(t *testing.T, table, mapping string) {
		devices := parseInfo(table)
		applyMapping(devices, mapping)
		for _, d := range devices {
			if strings.Contains(d.Key(), "/") {
				t.Errorf("%q is no file name", d.Key())
			}
		}
	})
}

// Each byte is a chip. However wide the columns and whatever a process is called, the table gives those chips.
func FuzzTableOfChips(f *testing.F) {
	f.Add([]byte{0, 1, 2, 7}, uint8(3), "python3")
	f.Fuzz(func(t *testing.T, chips []byte, width uint8, process string) {
		gap, end := strings.Repeat(" ", 1+int(width%8)), []string{"\n", " \n", "\r\n"}[width%3]
		row := func(cells ...any) string { return "|" + gap + fmt.Sprintf("%v"+gap+"%v | %v | %v |", cells...) + end }
		table, processes := row("NPU", "Name", "Health", "Power"), row("NPU", "Chip", "Process id", "Process name")
		mapping := "NPU ID  Chip ID  Chip Logic ID  Chip Name" + end
		var want []Device
		for i, b := range chips[:min(len(chips), 64)] {
			d := Device{NPU: 256 * (i / 2), Chip: i % 2, ID: 100 - i, SoC: "Ascend310P3", Health: []string{"OK", "Alarm"}[b&1], Bus: fmt.Sprintf("0000:%02X:00.0", b), Busy: b&2 != 0}
			table += row(d.NPU, "310P3", d.Health, "NA") + row(d.Chip, i, d.Bus, "0 / 0")
			mapping += fmt.Sprint(gap, d.NPU, gap, d.Chip, gap, d.ID, " Ascend 310P3", end)
			if want = append(want, d); d.Busy {
				processes += row(d.NPU, d.Chip, 77, strings.ReplaceAll(process, "\n", ""))
			}
		}
		got := parseInfo(table + processes)
		if applyMapping(got, mapping); !slices.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	})
}

func FuzzVersion(f *testing.F) {
	f.Add("innerversion=V1\r\ncompatible_version=[V1]", "path=/a=b")
	f.Fuzz(func(t *testing.T, before, after string) {
		if _, again := fieldsOf(after, "=")["version"]; !again && fieldsOf(before+"\nversion=8.5.0\r\n"+after, "=")["version"] != "8.5.0" {
			t.Error("the version is lost")
		}
	})
}

func TestConfine(t *testing.T) {
	if got := fmt.Sprint(Confine([]string{VisibleDevices + "=7"}, []Device{{ID: 10}, {ID: 2}})); got != "["+VisibleDevices+"=2,10]" {
		t.Error(got)
	}
}
