package invariants

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
)

// Budgets are the limits that a scenario sets for its agents.
type Budgets struct {
	MaxBatches, MinShares, MaxShares int         // of the tuner
	CostLimits                       []CostLimit // of the defender, in order of time
	MaxEvaluations                   int         // in one search for a reconfiguration
}

// A CostLimit is an exclusive bound on the total cost of measures, in force from a time on.
type CostLimit struct {
	From   time.Duration
	Amount float64
}

// Check returns an error if a run's output tables show an agent exceeding its budget.
func (b Budgets) Check(tables []world.TableSnapshot) (err error) {
	for _, table := range tables {
		switch table.Name {
		case "batches":
			err = errors.Join(err, b.checkBatches(table))
		case "measures":
			err = errors.Join(err, b.checkMeasures(table))
		case "searches":
			err = errors.Join(err, b.checkSearches(table))
		}
	}
	return err
}

// checkSearches allows each consecutive retry four times the evaluations of the search before it.
func (b Budgets) checkSearches(table world.TableSnapshot) (err error) {
	limit := b.MaxEvaluations
	for _, row := range table.Rows {
		limit *= 4
		if row[slices.Index(table.Columns, "cause")] != "retry" {
			limit = b.MaxEvaluations
		}
		table.Rows = [][]string{row}
		err = errors.Join(err, checkColumnRange(table, "evaluations", 0, limit))
	}
	return err
}

func (b Budgets) checkBatches(table world.TableSnapshot) error {
	if len(table.Rows) > b.MaxBatches {
		return fmt.Errorf("the tuner sealed %d batches of %d", len(table.Rows), b.MaxBatches)
	}
	return errors.Join(checkColumnRange(table, "shares", b.MinShares, b.MaxShares), checkColumnRange(table, "chosen_shares", b.MinShares, b.MaxShares))
}

// checkMeasures checks each purchase against the limit in force when it was chosen.
func (b Budgets) checkMeasures(table world.TableSnapshot) error {
	spent := 0.0
	chosenSeconds := parseColumn(table, "chosen_seconds")
	for row, cost := range parseColumn(table, "cost") {
		limit := 0.0
		for _, a := range b.CostLimits {
			if a.From.Seconds() <= chosenSeconds[row] {
				limit = a.Amount
			}
		}
		if spent += cost; spent >= limit {
			return fmt.Errorf("the defender has spent %g of %g after %g s", spent, limit, chosenSeconds[row])
		}
	}
	return nil
}

func checkColumnRange(table world.TableSnapshot, name string, minValue, maxValue int) error {
	for _, value := range parseColumn(table, name) {
		if value < float64(minValue) || value > float64(maxValue) {
			return fmt.Errorf("%s has %g %s, outside %d to %d", table.Name, value, name, minValue, maxValue)
		}
	}
	return nil
}

// parseColumn returns the named column. It panics if that is missing or not numeric.
func parseColumn(table world.TableSnapshot, name string) (values []float64) {
	for _, row := range table.Rows {
		value, err := strconv.ParseFloat(row[slices.Index(table.Columns, name)], 64)
		if err != nil {
			panic(err)
		}
		values = append(values, value)
	}
	return values
}
