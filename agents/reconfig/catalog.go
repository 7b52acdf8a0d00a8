package reconfig

import (
	"time"

	"github.com/hashicorp/go-memdb"

	"github.com/dhtsim/dhtsim/dht"
)

// A catalog holds the newest known advertisement of each node, until it expires.
type catalog struct{ db *memdb.MemDB }

// A catalogEntry is a row of the catalog. It must not be modified after insertion.
type catalogEntry struct {
	advertisement
	// Unresponsive marks a node whose pings timed out. The entry is kept so that
	// replicas of its advertisement in the DHT do not add the node again.
	Unresponsive bool
}

const catalogTable = "advertisements"

func newCatalog() catalog {
	db, err := memdb.NewMemDB(&memdb.DBSchema{Tables: map[string]*memdb.TableSchema{catalogTable: {
		Name: catalogTable,
		Indexes: map[string]*memdb.IndexSchema{
			"id":      {Name: "id", Unique: true, Indexer: &memdb.UintFieldIndex{Field: "Node"}},
			"expires": {Name: "expires", Indexer: &memdb.IntFieldIndex{Field: "Expires"}},
		},
	}}})
	panicOnError(err)
	return catalog{db}
}

// panicOnError handles go-memdb errors, which only an invalid schema can cause.
func panicOnError(err error) {
	if err != nil {
		panic("catalog: " + err.Error())
	}
}

func (c catalog) findEntry(node dht.ID) *catalogEntry {
	row, err := c.db.Txn(false).First(catalogTable, "id", node)
	panicOnError(err)
	entry, _ := row.(*catalogEntry)
	return entry
}

func (c catalog) writeEntry(entry catalogEntry) {
	txn := c.db.Txn(true)
	panicOnError(txn.Insert(catalogTable, &entry))
	txn.Commit()
}

// isListed reports whether node has an entry and is not marked unresponsive.
func (c catalog) isListed(node dht.ID) bool {
	entry := c.findEntry(node)
	return entry != nil && !entry.Unresponsive
}

// addAdvertisement stores a if it expires later than the node's entry, and reports
// whether the node was not listed before.
func (c catalog) addAdvertisement(a advertisement) (added bool) {
	old := c.findEntry(a.Node)
	if old != nil && old.Expires >= a.Expires {
		return false
	}
	c.writeEntry(catalogEntry{advertisement: a})
	return old == nil || old.Unresponsive
}

// setUnresponsive updates the entry of node, and reports whether it changed.
func (c catalog) setUnresponsive(node dht.ID, unresponsive bool) (changed bool) {
	entry := c.findEntry(node)
	if entry == nil || entry.Unresponsive == unresponsive {
		return false
	}
	c.writeEntry(catalogEntry{entry.advertisement, unresponsive})
	return true
}

// iterateByExpiry yields the entries in ascending order of expiry time.
func (c catalog) iterateByExpiry(yield func(*catalogEntry) bool) {
	rows, err := c.db.Txn(false).Get(catalogTable, "expires")
	panicOnError(err)
	for row := rows.Next(); row != nil && yield(row.(*catalogEntry)); {
		row = rows.Next()
	}
}

// removeExpired deletes the entries that expire at or before now, and reports
// whether there were any.
func (c catalog) removeExpired(now time.Duration) (removed bool) {
	for entry := range c.iterateByExpiry {
		if entry.Expires > now {
			break
		}
		txn := c.db.Txn(true)
		panicOnError(txn.Delete(catalogTable, entry))
		txn.Commit()
		removed = true
	}
	return removed
}

// listProviders returns, for each resource index below resourceCount, the entry that
// advertised it last, or nil. That entry's node has replaced those of earlier ones.
func (c catalog) listProviders(resourceCount int) []*catalogEntry {
	providers := make([]*catalogEntry, resourceCount)
	for entry := range c.iterateByExpiry {
		for _, r := range entry.Resources {
			providers[r] = entry
		}
	}
	return providers
}
