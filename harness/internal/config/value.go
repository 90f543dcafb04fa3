package config

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/pith/pith/internal/portable"
)

// flagText is a value from the command line, where strings need no quotes and
// lists no brackets. Its meaning depends on the type that receives it.
type flagText string

func (t flagText) parse(typ reflect.Type) any {
	text := strings.TrimSpace(string(t))
	value, isTOML := parseTOML(text)
	switch typ.Kind() {
	case reflect.Slice:
		if _, isList := value.([]any); isList {
			return value
		}
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			text = text[1 : len(text)-1]
		}
		items := []any{}
		if text != "" {
			for item := range strings.SplitSeq(text, ",") {
				items = append(items, flagText(item))
			}
		}
		return items
	case reflect.String:
		if _, quoted := value.(string); !quoted {
			return text
		}
	}
	if isTOML {
		return value
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number // such as .5, which TOML refuses
	}
	return text
}

func parseTOML(text string) (any, bool) {
	var file map[string]any
	if _, err := toml.Decode("value = "+text, &file); err != nil || len(file) != 1 {
		return nil, false
	}
	return file["value"], true
}

// assign stores a TOML value or a flag's text in dst. It returns the TOML value
// that dst then holds, so that 1 and 1.0 are the same parameter.
func assign(dst reflect.Value, value any) (any, error) {
	if text, ok := value.(flagText); ok {
		value = text.parse(dst.Type())
	}
	if n, ok := value.(int64); ok && dst.CanFloat() {
		value = float64(n)
	}
	switch v := value.(type) {
	case bool:
		if dst.Kind() == reflect.Bool {
			dst.SetBool(v)
			return v, nil
		}
	case string:
		if dst.Kind() == reflect.String {
			dst.SetString(v)
			return v, nil
		}
	case int64:
		switch {
		case dst.CanInt() && !dst.OverflowInt(v):
			dst.SetInt(v)
			return v, nil
		case dst.CanUint() && v >= 0 && !dst.OverflowUint(uint64(v)):
			dst.SetUint(uint64(v))
			return v, nil
		case dst.CanInt() || dst.CanUint():
			return nil, fmt.Errorf("%d is out of range for %v", v, dst.Kind())
		}
	case float64:
		if dst.CanFloat() && portable.Finite(v) && !dst.OverflowFloat(v) {
			dst.SetFloat(v)
			return v, nil
		}
	case []any:
		if dst.Kind() == reflect.Slice {
			return assignList(dst, v)
		}
	}
	return nil, fmt.Errorf("expected %s, not %s", describe(dst), Show(value))
}

func assignList(dst reflect.Value, items []any) ([]any, error) {
	dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	values := make([]any, len(items))
	for i, item := range items {
		var err error
		if values[i], err = assign(dst.Index(i), item); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return values, nil
}

func describe(dst reflect.Value) string {
	switch {
	case dst.CanInt() || dst.CanUint():
		return "a whole number"
	case dst.CanFloat():
		return "a finite number"
	case dst.Kind() == reflect.Bool:
		return "true or false"
	case dst.Kind() == reflect.String:
		return "a string"
	}
	return "a list"
}

// Show returns a TOML value as text. Different values give different texts.
func Show(value any) string {
	switch v := value.(type) {
	case nil:
		return "absent"
	case string:
		return strconv.Quote(v)
	case float64:
		text := fmt.Sprint(v)
		if portable.Finite(v) && !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		return text
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Show(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		return "a table"
	}
	return fmt.Sprint(value)
}
