package setting_test

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/setting"
)

func Example() {
	read := func(s *setting.Section) {
		flood := s.Section("flood", "Malicious nodes that send unsolicited messages.")
		flood.Fraction("share", 0.05, "Fraction of the nodes that are malicious.")
		flood.Duration("every", time.Minute, time.Second, time.Hour, "Time between two messages.")
	}
	for _, text := range []string{"flood: {share: 10%}", "flood: {evry: 5s}"} {
		document, err := setting.Parse("attack.yaml", []byte(text))
		if err != nil {
			panic(err)
		}
		if resolved, err := document.Read(read); err != nil {
			fmt.Println(err)
		} else {
			fmt.Print(string(resolved.YAML()))
		}
	}
	// Output:
	// flood:
	//   share: 0.1
	//   every: 1m
	// attack.yaml:1: flood.evry: unknown key; did you mean every?
}
