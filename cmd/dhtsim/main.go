// Command dhtsim simulates a distributed hash table under churn and attack.
package main

import "github.com/dhtsim/dhtsim/cli"

func main() { cli.Main() }
