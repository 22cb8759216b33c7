package message

import "reflect"

// Convert copies between two types that differ only in that one has a Message where the other has a string.
// That is how opdev's own findings and results become the public ones, and how stored ones come back as verbatim words.
func Convert[To any](from any, l Language) (to To) {
	convert(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from), l)
	return to
}

func convert(to, from reflect.Value, l Language) {
	switch {
	case to.Type() == from.Type():
		to.Set(from)
	case from.IsZero():
	case from.Kind() == reflect.String:
		to.Set(reflect.ValueOf(Verbatim(from.String())))
	case to.Kind() == reflect.String:
		m, _ := reflect.TypeAssert[Message](from)
		to.SetString(m.In(l))
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		convert(to.Elem(), from.Elem(), l)
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			convert(to.Index(i), from.Index(i), l)
		}
	default:
		for i := range from.NumField() {
			convert(to.Field(i), from.Field(i), l)
		}
	}
}
