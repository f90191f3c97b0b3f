package secret

import "reflect"

// MaskedCopy returns a copy of value in which each string is masked as by MaskedPatch, other than map keys and unexported fields.
// value must have no cycle.
func MaskedCopy[T any](value T) T {
	maskInPlace(reflect.ValueOf(&value).Elem())
	return value
}

// maskInPlace first replaces what v refers to with a copy, so that the original keeps its strings.
func maskInPlace(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.IsZero():
	case kind == reflect.String:
		v.SetString(MaskedPatch(v.String()))
	case kind == reflect.Pointer:
		v.Set(maskedValue(v.Elem()).Addr())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				maskInPlace(v.Field(i))
			}
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		for i := range v.Len() {
			maskInPlace(v.Index(i))
		}
	case kind == reflect.Map:
		entries := v.MapRange()
		masked := reflect.MakeMap(v.Type())
		for entries.Next() {
			masked.SetMapIndex(entries.Key(), maskedValue(entries.Value()))
		}
		v.Set(masked)
	}
}

func maskedValue(v reflect.Value) reflect.Value {
	masked := reflect.New(v.Type()).Elem()
	masked.Set(v)
	maskInPlace(masked)
	return masked
}
