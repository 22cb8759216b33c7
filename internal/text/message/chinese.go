package message

import (
	"embed"
	"encoding/json"
	"maps"
	"sync"
)

// catalogue has a file for each layer, in which each ID has its Chinese. docs/language.md has the terms to use.
//
//go:embed zh/*.json
var catalogue embed.FS

// chinese is read on first use, since most runs of the hook say nothing.
var chinese = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	files, _ := catalogue.ReadDir("zh")
	for _, file := range files {
		data, _ := catalogue.ReadFile("zh/" + file.Name())
		if err := json.Unmarshal(data, &all); err != nil {
			panic(file.Name() + ": " + err.Error())
		}
	}
	return all
})

// Translations returns a copy of the Chinese for each ID.
func Translations() map[string]string { return maps.Clone(chinese()) }
