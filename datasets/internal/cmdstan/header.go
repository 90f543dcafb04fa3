package cmdstan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// settings holds the comments above the header, such as "# thin = 1 (Default)".
type settings map[string]string

func (s settings) add(comment string) {
	key, value, _ := strings.Cut(comment, "=")
	if value = strings.TrimSpace(strings.TrimSuffix(value, "(Default)")); value != "" {
		s[strings.TrimSpace(key)] = value
	}
}

// leadingRows counts the rows that precede the posterior's draws.
func (s settings) leadingRows() (int, error) {
	switch method := s["method"]; {
	case method == "optimize":
		return 0, fmt.Errorf("this is the output of %q, which makes no draws; use sample or laplace", method)
	case method == "variational":
		return 1, nil // The approximation's mean.
	case s["save_warmup"] != "1" && s["save_warmup"] != "true", s["algorithm"] == "fixed_param":
		return 0, nil
	}
	count, stated := s["num_warmup"]
	if !stated {
		count = s["warmup"] // RStan's name for it.
	}
	warmUp, err := strconv.Atoi(count)
	if err != nil || warmUp < 0 {
		return 0, fmt.Errorf("warm-up was saved, but num_warmup is %.30q", count)
	}
	thin := 1
	if text, stated := s["thin"]; stated {
		if thin, err = strconv.Atoi(text); err != nil || thin < 1 {
			return 0, fmt.Errorf("warm-up was saved, but thin is %.30q", text)
		}
	}
	return warmUp/thin + min(warmUp%thin, 1), nil
}

// columnName matches up to a comma outside brackets: Sigma[1,2] is one name, quoted or not.
var columnName = regexp.MustCompile(`(?:\[[^][]*\]|[^,])*`)

// locate finds the index in the vector, or -1, of each column of a header, and the vector's length.
func locate(header, variable string) (places []int, length int, err error) {
	var vectors []string
	for _, name := range columnName.FindAllString(header, -1) {
		// R and CmdStanPy write log_lik[1] for log_lik.1.
		name = strings.Trim(name, `" `)
		base, index, indexed := strings.Cut(strings.Replace(strings.TrimSuffix(name, "]"), "[", ".", 1), ".")
		if base != variable || variable == "" {
			if indexed && len(vectors) < 10 && !slices.Contains(vectors, base) {
				vectors = append(vectors, base)
			}
			places = append(places, -1)
			continue
		}
		n, err := strconv.Atoi(index)
		if err != nil || n < 1 {
			return nil, 0, fmt.Errorf("there is a column %.60q, but %s must be a vector with an element for each row", name, variable)
		}
		places = append(places, n-1)
		length++
	}
	if length == 0 && variable != "" {
		if strings.ContainsAny(header, ";\t") {
			return nil, 0, errors.New("the columns must be separated by commas, as CmdStan writes them")
		}
		found := ""
		if len(vectors) > 0 {
			found = fmt.Sprintf(" (the file has %.40q, and [LogLikName] chooses one)", vectors)
		}
		return nil, 0, fmt.Errorf("no column %s.1%s; compute each row's log-likelihood in generated quantities", variable, found)
	}
	present := make([]bool, length)
	for _, place := range places {
		if place < 0 || place >= length {
			continue
		}
		if present[place] {
			return nil, 0, fmt.Errorf("the column %s.%d appears twice", variable, place+1)
		}
		present[place] = true
	}
	if gap := slices.Index(present, false); gap >= 0 {
		return nil, 0, fmt.Errorf("the column %s.%d is missing", variable, gap+1)
	}
	return places, length, nil
}
