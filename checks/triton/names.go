package triton

import (
	"slices"

	front "github.com/ascend-opdev/opdev/internal/lint/kernel/triton"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// named reports whether one of the words in the value's names starts with one of the prefixes.
func named(v *front.Value, prefixes ...string) bool {
	return v != nil && slices.ContainsFunc(v.Names(), func(name string) bool { return hasWord(name, prefixes...) })
}

func hasWord(name string, prefixes ...string) bool {
	return slices.ContainsFunc(naming.LetterRuns(name), func(word string) bool { return naming.HasPrefix(word, prefixes...) })
}

// mentions is named for the value and all its parts.
func mentions(v *front.Value, prefixes ...string) bool {
	return v.Find(func(part *front.Value) bool { return named(part, prefixes...) }) != nil
}

// nameOf returns what the code calls a value, or else the fallback.
func nameOf(v *front.Value, fallback string) string {
	if v != nil && len(v.Names()) > 0 {
		return v.Names()[0]
	}
	return fallback
}

func accessKey(kernel *front.Kernel, access *front.Access) string {
	return kernel.Name + " " + access.Verb + " " + nameOf(access.Tensor(), "")
}

// sourceKey names the tensor that a value was loaded from. Unlike the value's own name, that survives a new or renamed variable.
func sourceKey(kernel *front.Kernel, v *front.Value) string {
	load := v.Find(func(part *front.Value) bool { return part.Builtin("load") })
	if load == nil {
		return kernel.Name
	}
	return kernel.Name + " " + nameOf(front.TensorOf(load.Arg(0, "pointer")), "")
}

// describe names an access in a message.
func describe(access *front.Access) message.Message {
	if tensor := access.Tensor(); tensor != nil {
		return message.New(`the %s through "%s"`, access.Verb, tensor.Name)
	}
	return message.New("this %s", access.Verb)
}

// harm says what an access does past the end.
func harm(access *front.Access) message.Message {
	if access.Verb == "load" {
		return message.New("reads past the end")
	}
	return message.New("overwrites what lies past the end")
}
