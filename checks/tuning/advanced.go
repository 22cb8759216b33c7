package tuning

import "github.com/ascend-opdev/opdev/checks"

// advanced tuning is about what runs at the same time, and about the cache.
var advanced = []*checks.Rule{
	{
		ID: Family + "no-overlap", Severity: checks.Warning,
		Summary: "a core cannot copy the next tile while it computes this one",
		Why:     `With one buffer, or with a barrier on all pipes, the pipes take turns.`,
		Bad:     `pipe.InitBuffer(inQueue, 1, tileBytes);`,
		Good:    `pipe.InitBuffer(inQueue, 2, tileBytes);`,
	},
	{
		ID: Family + "cached-stream", Severity: checks.Warning,
		Summary: "data that is read once goes through an L2 cache that cannot hold it",
		Why:     `It pushes out what is still to be written back, and is never read from there.`,
		Bad:     `xGm.SetGlobalBuffer(x);`,
		Good: `xGm.SetGlobalBuffer(x);
xGm.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);`,
	},
	{
		ID: Family + "same-addresses", Severity: checks.Warning,
		Summary: "many cores load the same addresses in the same order",
		Why:     `Cores that ask for the same 512 bytes at once are served one after another.`,
		Bad:     `for (uint32_t i = 0; i < tiles; i++) Load(i);`,
		Good:    `for (uint32_t i = 0; i < tiles; i++) Load((i + GetBlockIdx()) % tiles);`,
	},
}
