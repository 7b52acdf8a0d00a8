package world

import "github.com/hashicorp/go-memdb"

// A Table declares an output table.
type Table struct {
	Name    string // in snake_case; a run directory stores the table as NAME.csv
	Columns []string
}

// A Record is a row of an output table. It must not be modified after it is written.
type Record interface {
	ID() int         // the primary key, by which the table is sorted
	Cells() []string // one for each column
}

// A TableSnapshot is the content of a table at one time, as text.
type TableSnapshot struct {
	Name    string
	Columns []string
	Rows    [][]string
}

// A TableStore holds the output tables of a run's actors. Any goroutine may read it
// during the run. A write costs as much as a hundred messages, so it is not for data
// that changes with each message or replica.
type TableStore struct {
	tables []*Table
	db     *memdb.MemDB // nil if there are no tables
}

type indexedRecord struct {
	ID     int
	Record Record
}

func newTableStore(actors []ActorInstance) *TableStore {
	store := &TableStore{}
	schema := &memdb.DBSchema{Tables: map[string]*memdb.TableSchema{}}
	for _, instance := range actors {
		for _, table := range instance.Kind.Tables {
			store.tables = append(store.tables, table)
			schema.Tables[table.Name] = &memdb.TableSchema{Name: table.Name, Indexes: map[string]*memdb.IndexSchema{
				"id": {Name: "id", Unique: true, Indexer: &memdb.IntFieldIndex{Field: "ID"}},
			}}
		}
	}
	if len(store.tables) > 0 {
		var err error
		store.db, err = memdb.NewMemDB(schema)
		panicOnError(err)
	}
	return store
}

// Write inserts or replaces records in one transaction. The actor's [Kind] must
// declare the table.
func (s *TableStore) Write(table *Table, records ...Record) {
	txn := s.db.Txn(true)
	for _, record := range records {
		panicOnError(txn.Insert(table.Name, &indexedRecord{record.ID(), record}))
	}
	txn.Commit()
}

// Snapshot returns all tables, read in one transaction.
func (s *TableStore) Snapshot() (snapshots []TableSnapshot) {
	if s.db == nil {
		return nil
	}
	txn := s.db.Txn(false)
	for _, table := range s.tables {
		snapshot := TableSnapshot{Name: table.Name, Columns: table.Columns}
		rows, err := txn.Get(table.Name, "id")
		panicOnError(err)
		for row := rows.Next(); row != nil; row = rows.Next() {
			snapshot.Rows = append(snapshot.Rows, row.(*indexedRecord).Record.Cells())
		}
		snapshots = append(snapshots, snapshot)
	}
	return snapshots
}

// panicOnError handles the errors that only an invalid table declaration can cause.
func panicOnError(err error) {
	if err != nil {
		panic("world: output table: " + err.Error())
	}
}
