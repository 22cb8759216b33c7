package cann

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// VisibleDevices is the variable that confines a process to some devices, by their logical IDs.
const VisibleDevices = "ASCEND_RT_VISIBLE_DEVICES"

// Device is one chip as npu-smi shows it.
type Device struct {
	// NPU and Chip are npu-smi's numbers; ID is the logical one that the runtime takes.
	NPU, Chip, ID int
	// SoC is the name that CMake's SOC_VERSION takes.
	SoC    string
	Health string
	Bus    string
	// Busy marks a device on which a process was running.
	Busy bool
}

// Key names the device in the same way in every container of a host.
func (d Device) Key() string {
	return fmt.Sprintf("%s-%d", strings.NewReplacer(":", "-", "/", "-").Replace(d.Bus), d.Chip)
}

func (d Device) healthy() bool {
	return strings.EqualFold(d.Health, "OK") || strings.EqualFold(d.Health, "Warning")
}

// Confine returns a copy of env in which a process sees only the devices. The runtime wants them in ascending order.
func Confine(env []string, devices []Device) []string {
	var ids []string
	for _, device := range slices.SortedFunc(slices.Values(devices), func(a, b Device) int { return a.ID - b.ID }) {
		ids = append(ids, strconv.Itoa(device.ID))
	}
	return environ.Set(env, VisibleDevices, strings.Join(ids, ","))
}

// Devices returns the healthy devices that env may use, the idle ones first.
func Devices(ctx context.Context, env []string) ([]Device, error) {
	if _, err := proc.LookPath("npu-smi", env); err != nil {
		return nil, message.Errorf("npu-smi is not on PATH; install the Ascend driver, or in a container mount /usr/local/bin/npu-smi and /usr/local/Ascend/driver")
	}
	table, _, err := query(ctx, env, "npu-smi", "info")
	if err != nil {
		return nil, message.Errorf("npu-smi info failed: %w; check the driver, and that this user may open /dev/davinci*", err)
	}
	devices := parseInfo(table)
	if len(devices) == 0 {
		return nil, message.Errorf("npu-smi info shows no device; in a container, pass /dev/davinci<N>, /dev/davinci_manager, /dev/devmm_svm and /dev/hisi_hdc")
	}
	// Without the map, logical IDs follow the table's order.
	if mapping, _, err := query(ctx, env, "npu-smi", "info", "-m"); err == nil {
		applyMapping(devices, mapping)
	}
	for i, device := range devices {
		// A job would lease the one and run on the other.
		if slices.ContainsFunc(devices[:i], func(other Device) bool { return other.ID == device.ID }) {
			return nil, message.Errorf("two devices seem to have the logical ID %d; check that `npu-smi info -m` lists every chip of `npu-smi info`", device.ID)
		}
	}
	if devices, err = usable(devices, environ.Get(env, VisibleDevices)); err != nil {
		return nil, err
	}
	exact := map[string]string{}
	for i, device := range devices {
		if exact[device.SoC] == "" {
			if exact[device.SoC], err = exactSoC(ctx, env, device); err != nil {
				return nil, err
			}
		}
		devices[i].SoC = exact[device.SoC]
	}
	return devices, nil
}

func usable(all []Device, visible string) ([]Device, error) {
	devices := all
	if visible != "" {
		devices = nil
		for entry := range strings.SplitSeq(visible, ",") {
			i := slices.IndexFunc(all, func(d Device) bool { return strconv.Itoa(d.ID) == strings.TrimSpace(entry) })
			if i < 0 {
				return nil, message.Errorf("%s names the device %q, which this machine does not have; use logical IDs from `npu-smi info -m`, separated by commas", VisibleDevices, entry)
			}
			devices = xslices.AppendNew(devices, all[i])
		}
	}
	var idle, busy []Device
	for _, device := range devices {
		switch {
		case !device.healthy():
		case device.Busy:
			busy = append(busy, device)
		default:
			idle = append(idle, device)
		}
	}
	if len(idle)+len(busy) == 0 {
		return nil, message.Errorf("no device is healthy (NPU %d is in the state %s); see `npu-smi info -t health -i %[1]d`", devices[0].NPU, devices[0].Health)
	}
	return append(idle, busy...), nil
}

// exactSoC asks the board for the model number, which the table does not show for A3 and 950 chips.
func exactSoC(ctx context.Context, env []string, d Device) (string, error) {
	if d.SoC != "Ascend910" && (!strings.HasPrefix(d.SoC, "Ascend950") || strings.Contains(d.SoC, "_")) {
		return d.SoC, nil
	}
	args := []string{"npu-smi", "info", "-t", "board", "-i", strconv.Itoa(d.NPU)}
	if d.SoC == "Ascend910" {
		args = append(args, "-c", strconv.Itoa(d.Chip))
	}
	board, _, _ := query(ctx, env, args...) // a failure leaves the fields empty
	fields := fieldsOf(board, ":")
	if fields["Chip Name"] != "" && fields["NPU Name"] != "" {
		return "Ascend" + strings.TrimPrefix(fields["Chip Name"], "Ascend") + "_" + fields["NPU Name"], nil
	}
	if stated := environ.Get(env, "SOC_VERSION"); strings.HasPrefix(strings.ToLower(stated), strings.ToLower(d.SoC)+"_") {
		return d.SoC + stated[len(d.SoC):], nil
	}
	return "", message.Errorf("`%s` does not give the model of this %s; set SOC_VERSION on the runner, for example to Ascend910_9382", strings.Join(args, " "), d.SoC)
}
