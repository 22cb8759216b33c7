package cann

import (
	"slices"
	"strconv"
	"strings"
)

// parseInfo reads the table of `npu-smi info`: two lines a chip, then the processes.
func parseInfo(table string) []Device {
	var (
		devices     []Device
		upper       *Device
		inProcesses bool
	)
	for line := range strings.Lines(table) {
		inProcesses = inProcesses || strings.Contains(line, "Process id")
		cells := strings.Split(strings.TrimSpace(line), "|")
		if len(cells) < 5 {
			continue
		}
		// Some releases give the name a cell of its own.
		words := strings.Fields(strings.Join(cells, " "))
		if len(words) < 3 {
			continue
		}
		number, err := strconv.Atoi(words[0])
		bus := slices.IndexFunc(words, func(word string) bool { return strings.Count(word, ":") == 2 })
		switch {
		case err != nil:
		case inProcesses:
			for i, device := range devices {
				devices[i].Busy = device.Busy || device.NPU == number && strconv.Itoa(device.Chip) == words[1]
			}
		case upper == nil:
			upper = &Device{NPU: number, ID: len(devices), SoC: "Ascend" + strings.TrimPrefix(words[1], "Ascend"), Health: words[2]}
		default:
			upper.Chip, upper.Bus = number, "npu"+strconv.Itoa(upper.NPU)
			if bus > 0 {
				upper.Bus = words[bus]
			}
			devices = append(devices, *upper)
			upper = nil
		}
	}
	return devices
}

// applyMapping takes the logical IDs from `npu-smi info -m`, whose columns differ between chips.
func applyMapping(devices []Device, mapping string) {
	npu, chip, logical := -1, -1, -1
	for line := range strings.Lines(mapping) {
		if strings.Contains(line, "Logic ID") {
			headings := strings.SplitAfter(strings.Join(strings.Fields(line), ""), "ID")
			npu, chip, logical = slices.Index(headings, "NPUID"), slices.Index(headings, "ChipID"), slices.Index(headings, "ChipLogicID")
		}
		row := strings.Fields(line)
		if min(npu, chip, logical) < 0 || max(npu, chip, logical) >= len(row) {
			continue
		}
		for i, device := range devices {
			if id, err := strconv.Atoi(row[logical]); err == nil && row[npu] == strconv.Itoa(device.NPU) && row[chip] == strconv.Itoa(device.Chip) {
				devices[i].ID = id
			}
		}
	}
}
