package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/pith/pith/harness/internal/command"
	"github.com/pith/pith/internal/suggest"
)

// addCommands reads the [methods.NAME] tables of a file in dir.
func (c *Config) addCommands(dir, content string) error {
	var file struct{ Methods map[string]command.Table }
	meta, err := toml.Decode(content, &file)
	if err != nil {
		return fmt.Errorf(`a method is a table [%s.NAME] with a list such as command = ["python3", "method.py"]: %w`, methodsTable, err)
	}
	for _, key := range meta.Undecoded() {
		if last := len(key) - 1; key[0] == methodsTable {
			return fmt.Errorf("unknown key %q in [%s]%s", key[last], key[:last], suggest.Hint(key[last], []string{"command", "honours", "files", "time_limit"}))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(file.Methods)) {
		method, err := command.New(name, file.Methods[name], dir)
		if err != nil {
			return fmt.Errorf("[%s.%s]: %w", methodsTable, name, err)
		}
		c.Commands = append(c.Commands, method)
	}
	return nil
}
