package cpu

import (
	"os"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/device/cpu/cache"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var moveTheCache = message.New("set XDG_CACHE_HOME to the absolute path of a folder that you can write")

// openCache returns the user's cache, once it is known that it can be written.
func openCache() (cache.Cache, error) {
	home, err := os.UserCacheDir()
	if err != nil {
		return cache.Cache{}, message.Errorf("the CPU device needs a folder for its cache: %w; %s", err, moveTheCache)
	}
	c, err := cache.Open(filepath.Join(home, "opdev", "cpu"))
	if err != nil {
		return c, message.Errorf("the CPU device cannot write its cache in %s: %w; %s", c.Dir, err, moveTheCache)
	}
	return c, nil
}

// checkHeaders returns an error if opdev's own headers were damaged after the build took them from the cache.
// What the compiler has then said or made tells nothing about the source.
func (b *build) checkHeaders() error {
	if cache.Intact(b.headerDir) && cache.Intact(b.emulationDir) && cache.Intact(b.frameworkDir) {
		return nil
	}
	return message.Errorf("another program changed opdev's headers in %s during the build; run this again, which restores them", b.cache.Dir)
}
