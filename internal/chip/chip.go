// Package chip knows the sizes of the Ascend chips.
package chip

import (
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Family is a product line whose chips share an instruction set.
type Family string

// The chip families.
const (
	A2        Family = "A2"
	A3        Family = "A3"
	Ascend950 Family = "950"
	Inference Family = "310P"
	FirstGen  Family = "910A"
)

// computeUnits are the names that an OpDef, a custom package and its build script have for the families.
var computeUnits = map[string]Family{
	"ascend910b": A2, "ascend910_93": A3, "ascend950": Ascend950, "ascend910_95": Ascend950, "ascend310p": Inference, "ascend910": FirstGen,
}

// FamilyOfUnit returns the family of a name such as ascend910_93, or "" for a chip that is not in the table.
func FamilyOfUnit(unit string) Family { return computeUnits[strings.ToLower(unit)] }

// Unit returns the name that an OpDef and a build script have for the family, or "".
func (f Family) Unit() string {
	units := slices.Sorted(maps.Keys(computeUnits))
	// Of two names for one family, the later in this order is the present one.
	slices.Reverse(units)
	return xslices.Find(units, func(unit string) bool { return computeUnits[unit] == f })
}

// First returns the first chip of a family in the table.
func (f Family) First() Chip { return xslices.Find(chips, func(c Chip) bool { return c.Family == f }) }

// Chip describes one SoC. Sizes are in bytes.
type Chip struct {
	// SoC is the name that CMake's SOC_VERSION takes.
	SoC    string
	Family Family
	// CubeCores counts the whole AI cores on chips whose cores are not split.
	CubeCores, VectorCores int
	UB, L1, L0A, L0B, L0C  int64
	// L2 is the cache that all cores share; the least, where models of one name differ, and zero where it is not known.
	L2 int64
	// BandwidthGBs is the memory bandwidth with the usual memory type; zero where it is not published.
	BandwidthGBs float64
	// CatlassArch is the value of CATLASS_ARCH; empty where Catlass does not run.
	CatlassArch string
}

// ReportedUB returns the size of UB that the platform API gives a host, and so the most that a tiling plans with.
func (c Chip) ReportedUB() int64 {
	if c.Family == A2 || c.Family == A3 {
		return c.UB - 256
	}
	return c.UB
}

// Default is the chip assumed when none is configured: an Atlas A2.
func Default() Chip { return chips[0] }

// AnyA2 is the workflows' word for an Atlas A2 of any model. CMake would take it for the first-generation chip.
const AnyA2 = "ascend910b"

// Fits reports whether a SoC is the one that a name asks for. The empty name asks for any.
func Fits(soc, name string) bool {
	if name == AnyA2 {
		c, err := Lookup(soc)
		return err == nil && c.Family == A2
	}
	return name == "" || strings.EqualFold(soc, name)
}

// Lookup finds a chip by its SoC name, in any letter case. For AnyA2 it gives the default.
func Lookup(name string) (Chip, error) {
	if strings.EqualFold(name, AnyA2) {
		return Default(), nil
	}
	for _, c := range chips {
		if strings.EqualFold(name, c.SoC) {
			return c, nil
		}
		// The 950 models of one row differ only in their last character.
		if stem, ok := strings.CutSuffix(c.SoC, "x"); ok && len(name) == len(c.SoC) && strings.EqualFold(name[:len(stem)], stem) {
			c.SoC = stem + name[len(stem):]
			return c, nil
		}
	}
	return Chip{}, message.Errorf("unknown chip %q; the known ones are %s", name, strings.Join(Names(), ", "))
}

// Names lists the known SoCs.
func Names() []string {
	return xslices.Map(chips, func(c Chip) string { return c.SoC })
}
