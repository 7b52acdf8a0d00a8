package graph

import "strings"

// A Category is the meaning of a fact whose first argument is a host. It is inferred
// from the predicate, because custom rule sets rename MulVAL's predicates.
type Category uint8

// The categories of fact, with the meaning of the second argument.
const (
	Other         Category = iota
	Vulnerability          // vulExists, vulHost, …: the vulnerability ID
	Service                // networkServiceInfo, networkService, …: the program
	Link                   // hacl between two different hosts: the destination
)

// Category returns the category of the node's fact.
func (n Node) Category() Category {
	predicate, arguments := n.ParseFact()
	switch {
	case len(arguments) < 2:
	case strings.HasPrefix(predicate, "vul") && predicate != "vulProperty":
		return Vulnerability
	case strings.HasPrefix(predicate, "networkService"):
		return Service
	case predicate == "hacl" && arguments[0] != arguments[1]:
		return Link
	}
	return Other
}
