package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// project is a checkout, with the command that runs its program there.
type project struct {
	root string
	pith []string
}

// read returns the records of a file, each keyed by the header.
func (p project) read(experiment, file string) ([]map[string]string, error) {
	text, err := os.ReadFile(filepath.Join(p.root, "results", experiment, file))
	if err != nil {
		return nil, err
	}
	lines, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(lines) == 0 {
		return nil, errors.Join(fmt.Errorf("%s of %s is damaged", file, experiment), err)
	}
	records := make([]map[string]string, len(lines)-1)
	for i, line := range lines[1:] {
		records[i] = map[string]string{}
		for j, name := range lines[0] {
			records[i][name] = line[j]
		}
	}
	return records, nil
}

// scorecard goes through the program, since only it knows the experiments.
func (p project) scorecard() (string, error) {
	cmd := exec.Command(p.pith[0], append(p.pith[1:], "scorecard", "--format", "markdown")...)
	cmd.Dir, cmd.Stderr = p.root, os.Stderr
	text, err := cmd.Output()
	return string(text), err
}

func (p project) means(args []string) ([][]string, error) {
	if len(args) < 5 {
		return nil, errors.New("want an experiment, a case, metrics, values of x and methods")
	}
	summary, err := p.read(args[0], "summary.csv")
	if err != nil {
		return nil, err
	}
	metrics, xs := strings.Split(args[2], ","), strings.Split(args[3], ",")
	header := []string{"Method"}
	for _, metric := range metrics {
		for _, x := range xs {
			if len(xs) > 1 {
				header = append(header, metric+" at "+x)
			} else {
				header = append(header, metric)
			}
		}
	}
	rows := [][]string{header}
	for _, arg := range args[4:] {
		method, published, isPublished := strings.Cut(arg, "=")
		row := []string{"`" + method + "`"}
		for _, metric := range metrics {
			for _, x := range xs {
				at := slices.IndexFunc(summary, func(s map[string]string) bool {
					return s["case"] == args[1] && s["method"] == method && s["metric"] == metric && s["x"] == x
				})
				if at < 0 {
					return nil, fmt.Errorf("no %s of %s at %s", metric, method, x)
				}
				row = append(row, spread(summary[at]))
			}
		}
		rows = append(rows, row)
		if isPublished {
			values := make([]string, len(header)-1)
			copy(values, strings.Split(published, ","))
			rows = append(rows, append([]string{row[0] + ", published"}, values...))
		}
	}
	return rows, nil
}

func spread(summary map[string]string) string {
	mean, _ := strconv.ParseFloat(summary["mean"], 64)
	if std, _ := strconv.ParseFloat(summary["std"], 64); std <= 1e-9*math.Abs(mean) {
		return short(summary["mean"], 3)
	}
	return short(summary["mean"], 3) + " ± " + short(summary["std"], 2)
}

// short rounds a number to some significant digits, and leaves other text alone.
func short(number string, digits int) string {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return fmt.Sprintf("%.6g", value)
}
