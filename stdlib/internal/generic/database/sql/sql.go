// Package sql stands for database/sql.
package sql

import (
	"database/sql/driver"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

// Null is only the receiver of these methods, which are given the standard Null.
type Null[T any] struct {
	V     T
	Valid bool
}

func (n *Null[T]) Scan(value any) error {
	if n.Valid = value != nil; n.Valid {
		return support.ScanColumn(&n.V, value)
	}
	var zero T
	n.V = zero
	return nil
}

func (n Null[T]) Value() (driver.Value, error) { return support.ColumnValue(n.V, n.Valid) }
