package metric

import (
	"math"
	"testing"
	"time"
)

func TestRate_IntegratesToCounterTotal(t *testing.T) {
	counter := &Metric{Kind: Counter}
	s := Series{Columns: []Column{{Metric: counter}}}
	for second := range 1003 {
		s.Times = append(s.Times, time.Duration(second+1)*time.Second)
		s.Columns[0].Values = append(s.Columns[0].Values, float64(second/7*100))
	}
	line := s.Rate("", counter)
	var area, previousHours float64
	for i, hours := range line.X {
		area += line.Y[i] * (hours - previousHours) * 3600
		previousHours = hours
	}
	if len(line.X) > 240 || !(math.Abs(area-14300) <= 0.01) {
		t.Errorf("%d points add up to %g, expected 14300", len(line.X), area)
	}
}
