package steady

import (
	"reflect"
	"sync"
)

// IsComposite reports whether fmt prints a value of this kind part by part.
func IsComposite(k reflect.Kind) bool {
	return k == reflect.Struct || k == reflect.Slice || k == reflect.Array || k == reflect.Map
}

var mapHolders sync.Map // of reflect.Type to bool

// mayHoldMap reports whether a map can be reached from a value of type t.
func mayHoldMap(t reflect.Type) bool {
	answer, known := mapHolders.Load(t)
	if !known {
		answer = reachesMap(t, map[reflect.Type]bool{})
		mapHolders.Store(t, answer)
	}
	return answer.(bool)
}

func reachesMap(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Map, reflect.Interface:
		return true
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return reachesMap(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if reachesMap(field.Type, seen) {
				return true
			}
		}
	}
	return false
}
