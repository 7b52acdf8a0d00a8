package vanish_test

import (
	"crypto/rand"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/vanish"
)

func Example() {
	object, shares, err := vanish.Seal(rand.Reader, []byte("burn after reading"), vanish.Params{Shares: 10, Threshold: 7})
	if err != nil {
		log.Fatal(err)
	}
	dht := map[vanish.Location][]byte{}
	for _, share := range shares {
		dht[share.Location] = share.Data
	}

	printPlaintext := func() {
		collector := object.NewCollector(nil)
		for i, location := range object.Locations() {
			collector.AddShare(i, dht[location])
		}
		plaintext, err := collector.Open()
		fmt.Printf("%q, %v\n", plaintext, err)
	}
	printPlaintext()
	for _, share := range shares[:4] {
		delete(dht, share.Location)
	}
	printPlaintext()
	// Output:
	// "burn after reading", <nil>
	// "", too few shares: 6 of the 7 needed
}

func ExampleSplitKey() {
	fileKey := []byte("sixteen byte key") // random, in real use
	ticket, shares, err := vanish.SplitKey(rand.Reader, fileKey, 3, 2)
	if err != nil {
		log.Fatal(err)
	}

	collector := ticket.NewKeyCollector()
	fmt.Println(collector.AddShare(0, shares[0].Data))
	fmt.Println(collector.AddShare(1, shares[2].Data)) // misplaced
	fmt.Println(collector.AddShare(2, shares[2].Data))
	key, err := collector.RecoverKey()
	fmt.Printf("%s, %v\n", key, err)
	// Output:
	// true
	// false
	// true
	// sixteen byte key, <nil>
}
