// Study prints the tables of docs/studies/reconfig.md. Run it from the repository's root:
//
//	go run ./agents/reconfig/internal/study accuracy|methods|transfer|sizes|ablations
//	go run ./agents/reconfig/internal/study generate FAMILY-STEPS-SEED
//	go run ./agents/reconfig/internal/study lp FILE
//	go run ./agents/reconfig/internal/study highs HIGHS FAMILY-STEPS-SEED...
//	go run ./agents/reconfig/internal/study families DHTSIM
//
// generate prints a problem of families.go, and lp prints any problem as the
// mixed-integer program that HiGHS is given. highs runs the program HIGHS and prints
// rows for instances/highs.csv. families times the program DHTSIM on those rows.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

const instanceDirectory = "agents/reconfig/instances"

func main() {
	if err := runCommand(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "study:", err)
		os.Exit(1)
	}
}

func runCommand(args []string) error {
	tables := map[string]func(instances){
		"accuracy": printAccuracy, "methods": printMethods, "transfer": printTransfer, "sizes": printSizes, "ablations": printAblations,
	}
	switch {
	case len(args) == 1 && tables[args[0]] != nil:
		all, err := loadInstances(instanceDirectory)
		if err == nil {
			tables[args[0]](all)
		}
		return err
	case len(args) == 2 && args[0] == "generate":
		data, err := generateProblem(args[1])
		if err == nil {
			_, err = os.Stdout.Write(data)
		}
		return err
	case len(args) == 2 && args[0] == "lp":
		p, err := problem.Read(args[1])
		if err == nil {
			_, err = fmt.Print(formatProgram(p))
		}
		return err
	case len(args) > 2 && args[0] == "highs":
		return printHiGHSResults(args[1], args[2:])
	case len(args) == 2 && args[0] == "families":
		return printFamilies(args[1])
	}
	return errors.New("expected accuracy, methods, transfer, sizes, ablations, generate NAME, lp FILE, highs HIGHS NAME... or families DHTSIM")
}

func printHeader(columns ...string) {
	printRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
