package support

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"reflect"
)

// ColumnValue is the method Value of a sql.Null[T].
func ColumnValue(v any, valid bool) (driver.Value, error) {
	return sql.Null[any]{V: v, Valid: valid}.Value()
}

// ScanColumn stores a value that is not nil in a *T, as a sql.Null[T] does.
func ScanColumn(into, value any) error {
	if scanner, ok := into.(sql.Scanner); ok {
		return scanner.Scan(value)
	}
	to, from := reflect.ValueOf(into).Elem(), reflect.ValueOf(value)
	switch scan := columnScanners[to.Kind()]; {
	case to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return ScanColumn(to.Interface(), value)
	case scan != nil && (to.Kind() != reflect.Slice || to.Type().Elem() == reflect.TypeFor[byte]()):
		return scan(to, value)
	case from.Type().AssignableTo(to.Type()) || from.Kind() == to.Kind() && from.CanConvert(to.Type()):
		to.Set(from.Convert(to.Type()))
		return nil
	}
	return fmt.Errorf("unsupported Scan, storing driver.Value type %T into type %T", value, into)
}

var columnScanners = map[reflect.Kind]func(reflect.Value, any) error{
	reflect.Bool: scanAs[bool], reflect.String: scanAs[string], reflect.Slice: scanAs[[]byte],
	reflect.Int: scanAs[int], reflect.Int8: scanAs[int8], reflect.Int16: scanAs[int16], reflect.Int32: scanAs[int32], reflect.Int64: scanAs[int64],
	reflect.Uint: scanAs[uint], reflect.Uint8: scanAs[uint8], reflect.Uint16: scanAs[uint16], reflect.Uint32: scanAs[uint32], reflect.Uint64: scanAs[uint64],
	reflect.Float32: scanAs[float32], reflect.Float64: scanAs[float64],
}

// scanAs leaves the conversion to package sql, for a variable whose underlying type is E.
func scanAs[E any](to reflect.Value, value any) error {
	var n sql.Null[E]
	err := n.Scan(value)
	if err == nil {
		to.Set(reflect.ValueOf(n.V).Convert(to.Type()))
	}
	return err
}
