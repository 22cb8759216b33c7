package chip

const kib = 1024

// The figures are those of CANN's platform_config/<SoC>.ini files. The first row is the default.
var chips = []Chip{
	atlas("Ascend910B1", A2, 24, 192, 1800),
	atlas("Ascend910B2", A2, 24, 192, 1750),
	atlas("Ascend910B2C", A2, 24, 192, 0),
	atlas("Ascend910B3", A2, 20, 192, 1750),
	atlas("Ascend910B4", A2, 20, 96, 800),
	atlas("Ascend910B4-1", A2, 20, 168, 800),
	atlas("Ascend910_9362", A3, 20, 168, 0),
	atlas("Ascend910_9363", A3, 20, 168, 0),
	atlas("Ascend910_9372", A3, 20, 192, 0),
	atlas("Ascend910_9381", A3, 24, 192, 0),
	atlas("Ascend910_9382", A3, 24, 192, 0),
	atlas("Ascend910_9391", A3, 24, 192, 0),
	atlas("Ascend910_9392", A3, 24, 192, 0),
	ascend950("Ascend950PR_957x", 28, 96),
	ascend950("Ascend950DT_957x", 28, 96),
	ascend950("Ascend950PR_958x", 32, 112),
	ascend950("Ascend950DT_958x", 32, 112),
	ascend950("Ascend950PR_959x", 36, 128),
	ascend950("Ascend950DT_959x", 36, 128),
	ascend950("Ascend950PR_95Ax", 36, 128),
	ascend950("Ascend950DT_95Ax", 36, 128),
	unsplit("Ascend310P1", Inference, 10, 8),
	unsplit("Ascend310P3", Inference, 8, 7),
	unsplit("Ascend310P5", Inference, 8, 7),
	unsplit("Ascend310P7", Inference, 8, 7),
	unsplit("Ascend910A", FirstGen, 32, 0),
}

func atlas(soc string, family Family, cubes int, l2MiB int64, bandwidth float64) Chip {
	return Chip{
		SoC: soc, Family: family, CubeCores: cubes, VectorCores: 2 * cubes,
		UB: 192 * kib, L1: 512 * kib, L0A: 64 * kib, L0B: 64 * kib, L0C: 128 * kib, L2: l2MiB * kib * kib,
		BandwidthGBs: bandwidth, CatlassArch: "2201",
	}
}

func ascend950(soc string, cubes int, l2MiB int64) Chip {
	return Chip{
		SoC: soc, Family: Ascend950, CubeCores: cubes, VectorCores: 2 * cubes,
		UB: 248 * kib, L1: 512 * kib, L0A: 64 * kib, L0B: 64 * kib, L0C: 256 * kib, L2: l2MiB * kib * kib,
		CatlassArch: "3510",
	}
}

func unsplit(soc string, family Family, cores, vectors int) Chip {
	return Chip{
		SoC: soc, Family: family, CubeCores: cores, VectorCores: vectors,
		UB: 256 * kib, L1: 1024 * kib, L0A: 64 * kib, L0B: 64 * kib, L0C: 256 * kib,
	}
}
