package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Schema lists the keys of a struct of parameters.
type Schema struct {
	typ    reflect.Type
	fields []field
}

type field struct {
	key   string
	index []int
}

// NewSchema reads the toml tags of a struct. The fields of an embedded struct
// count as its own.
func NewSchema(typ reflect.Type) (Schema, error) {
	if typ.Kind() != reflect.Struct {
		return Schema{}, fmt.Errorf("parameters must be a struct, not %v", typ)
	}
	s := Schema{typ: typ}
	err := s.add(typ, nil)
	return s, err
}

func (s *Schema) add(typ reflect.Type, path []int) error {
	for i := range typ.NumField() {
		f, index := typ.Field(i), append(slices.Clone(path), i)
		key, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		switch {
		case key == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			if err := s.add(f.Type, index); err != nil {
				return err
			}
		case key == "" || !f.IsExported():
			return fmt.Errorf("parameter %s must be exported and have a toml tag", f.Name)
		case key == SeedKey || key == trialsKey || slices.Contains(s.keys(), key):
			return fmt.Errorf("parameter %s: the key %q is taken", f.Name, key)
		case !supported(f.Type):
			return fmt.Errorf("parameter %s: %v is not a number, a string, a bool or a slice of them", f.Name, f.Type)
		default:
			s.fields = append(s.fields, field{key, index})
		}
	}
	return nil
}

func supported(typ reflect.Type) bool {
	if typ.Kind() == reflect.Slice {
		return supported(typ.Elem())
	}
	zero := reflect.Zero(typ)
	return zero.CanInt() || zero.CanUint() || zero.CanFloat() || typ.Kind() == reflect.Bool || typ.Kind() == reflect.String
}

func (s Schema) keys() []string {
	keys := make([]string, len(s.fields))
	for i, f := range s.fields {
		keys[i] = f.key
	}
	return keys
}
