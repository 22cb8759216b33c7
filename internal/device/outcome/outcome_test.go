package outcome

import (
	"os"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func TestTheTypesAreThoseOfTheResult(t *testing.T) {
	var compare func(own, public reflect.Type)
	compare = func(own, public reflect.Type) {
		switch {
		case own == public, own == reflect.TypeFor[message.Message]() && public == reflect.TypeFor[string]():
		case own.Kind() == public.Kind() && (own.Kind() == reflect.Slice || own.Kind() == reflect.Pointer):
			compare(own.Elem(), public.Elem())
		case own.Kind() != reflect.Struct || public.Kind() != reflect.Struct || own.NumField() != public.NumField():
			t.Errorf("%s does not match %s", own, public)
		default:
			for i := range own.NumField() {
				if own.Field(i).Name != public.Field(i).Name {
					t.Errorf("%s has %s where %s has %s", own, own.Field(i).Name, public, public.Field(i).Name)
				}
				compare(own.Field(i).Type, public.Field(i).Type)
			}
		}
	}
	compare(reflect.TypeFor[Result](), reflect.TypeFor[result.Result]())
}

func TestAStoredResultComesBackWhole(t *testing.T) {
	file, err := os.Open(testrig.Source("result/testdata/v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	res, err := result.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(res, Stored(res).Worded()); diff != "" {
		t.Error(diff)
	}
}
