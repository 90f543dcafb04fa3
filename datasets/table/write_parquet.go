package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// ordered is a schema that keeps its columns in order, where parquet.Group sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

func writeParquet(w io.Writer, columns []outgoing) error {
	schema := ordered{Group: parquet.Group{}}
	rows := make([]parquet.Row, len(columns[0].cells))
	for col, c := range columns {
		if schema.Group[c.name] != nil {
			return fmt.Errorf("two columns are named %q, which Parquet does not allow", c.name)
		}
		node, values := c.typed()
		schema.Group[c.name] = parquet.Optional(node)
		schema.fields = append(schema.fields, parquet.Group{c.name: schema.Group[c.name]}.Fields()...)
		for i, value := range values {
			defined := 1
			if value.IsNull() {
				defined = 0
			}
			rows[i] = append(rows[i], value.Level(0, defined, col))
		}
	}
	writer := parquet.NewWriter(w, parquet.NewSchema("table", schema), parquet.Compression(&parquet.Snappy))
	_, err := writer.WriteRows(rows)
	return errors.Join(err, writer.Close())
}

// typed returns the column's own type, or else the narrowest that keeps its meaning, and the values, null where missing.
func (c outgoing) typed() (parquet.Node, []parquet.Value) {
	values := make([]parquet.Value, len(c.cells))
	all := func(cells []string, parse func(string) (parquet.Value, bool)) bool {
		clear(values)
		for i, cell := range cells {
			ok := true
			if cell != "" && !c.missing.label([]byte(c.cells[i]), c.fields[i]) {
				values[i], ok = parse(cell)
			}
			if !ok {
				return false
			}
		}
		return slices.ContainsFunc(values, func(v parquet.Value) bool { return !v.IsNull() })
	}
	numbers := c.plain()
	switch {
	case c.node != nil:
		for i, cell := range c.cells {
			if !c.missing.label([]byte(cell), c.fields[i]) {
				values[i] = c.values[i]
			}
		}
		return c.node, values
	case c.isText():
	case all(numbers, asInteger):
		return parquet.Int(64), values
	case all(numbers, asDouble):
		return parquet.Leaf(parquet.DoubleType), values
	case all(c.cells, asBoolean):
		return parquet.Leaf(parquet.BooleanType), values
	}
	all(c.cells, func(cell string) (parquet.Value, bool) { return parquet.ByteArrayValue([]byte(cell)), true })
	return parquet.String(), values
}

func asInteger(cell string) (parquet.Value, bool) {
	n, err := strconv.ParseInt(cell, 10, 64)
	return parquet.Int64Value(n), err == nil
}

// asDouble refuses a long run of digits, which is a code that rounding would spoil.
func asDouble(cell string) (parquet.Value, bool) {
	x, ok := parsePlain([]byte(cell), '.')
	return parquet.DoubleValue(x), ok && (len(cell) < 17 || strings.ContainsAny(cell, ".eE"))
}

func asBoolean(cell string) (parquet.Value, bool) {
	truth := strings.EqualFold(cell, "true")
	return parquet.BooleanValue(truth), truth || strings.EqualFold(cell, "false")
}
