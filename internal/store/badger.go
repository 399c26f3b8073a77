package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"syscall"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// The first byte of each key. What grows most sorts first and what changes most
// sorts last, so that merging a save's table rewrites little.
const (
	keyOutput      = 'o' // record number → compressed output
	keyBlock       = 'r' // block number → compressed records
	keySession     = 's' // session → its record numbers
	keySummaryTime = 't' // project, #ticket or nothing, 0, end time, summary key → nothing
	keySummary     = 'u' // session, 0, project → JSON
	keyVector      = 'v' // hash of a model, hash of a passage → embedding
	keyCatalog     = 'w' // shelf → its files
	keySegment     = 'x' // segment number, then the segment's own keys
	keyMeta        = 'z'
)

func numberKey(kind byte, n uint32) []byte { return binary.BigEndian.AppendUint32([]byte{kind}, n) }

func textKey(kind byte, parts ...string) []byte {
	return append([]byte{kind}, strings.Join(parts, "\x00")...)
}

// settings are Badger's for a process that lives for milliseconds: no caches,
// no background work, and few keys, whose values we compress ourselves.
func settings(dir folder) badger.Options {
	o := badger.DefaultOptions(string(dir))
	o.Logger, o.MetricsEnabled, o.DetectConflicts, o.BypassLockGuard = nil, false, false, true
	o.Compression, o.BlockCacheSize, o.BloomFalsePositive = options.None, 0, 0
	o.ChecksumVerificationMode, o.VerifyValueChecksum = options.OnBlockRead, true
	o.BlockSize = 8 << 10
	o.MemTableSize, o.NumMemtables = 8<<20, 2
	o.ValueLogFileSize = 16 << 20
	o.BaseTableSize, o.BaseLevelSize = 8<<20, 2<<20
	o.NumCompactors, o.NumLevelZeroTablesStall = 0, math.MaxInt32
	return o
}

// database is an open Badger. Its zero value is an empty one.
type database struct {
	db  *badger.DB
	txn *badger.Txn // sees every write, however late
}

func openDatabase(o badger.Options) (database, error) {
	db, err := badger.OpenManaged(o)
	if err != nil {
		return database{}, diagnose(err)
	}
	return database{db, db.NewTransactionAt(math.MaxUint64, false)}, nil
}

// diagnose marks an error of Badger's as damage unless the system caused it.
// Badger flattens errors to text, so that is where to look.
func diagnose(err error) error {
	for _, errno := range []syscall.Errno{
		syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, syscall.EACCES, syscall.EPERM, syscall.EIO,
		syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.EAGAIN, syscall.EINTR, syscall.ENODEV, syscall.ESTALE,
	} {
		if strings.Contains(err.Error(), errno.Error()) {
			return fmt.Errorf("store: %w", errno)
		}
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("%w: %s", errUnreadable, first)
}

func (d database) close() error {
	d.txn.Discard()
	return d.db.Close()
}

// Get implements index.Source.
func (d database) Get(key []byte) (value []byte, err error) {
	if d.db == nil {
		return nil, nil
	}
	item, err := d.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	} else if err == nil {
		// The item is ours alone and already holds a copy, unless the value is in the log.
		if item.ValueSize() >= d.db.Opts().ValueThreshold {
			value, err = item.ValueCopy(nil)
		} else {
			err = item.Value(func(v []byte) error { value = v; return nil })
		}
	}
	if err != nil {
		return nil, diagnose(err)
	}
	return value, nil
}

// need is Get for a key that must exist. Badger answers a failed checksum by
// not finding the key.
func (d database) need(key []byte) ([]byte, error) {
	value, err := d.Get(key)
	if err == nil && value == nil {
		err = fmt.Errorf("%w: key %q is lost", errUnreadable, key)
	}
	return value, err
}

// Scan implements index.Source.
func (d database) Scan(prefix, from []byte, yield func(value []byte) bool) error {
	return d.walk(prefix, from, false, func(_, value []byte) bool { return yield(value) })
}

// walk yields the keys with the prefix, starting at from. Both slices are
// valid only during the call.
func (d database) walk(prefix, from []byte, backward bool, yield func(key, value []byte) bool) error {
	if d.db == nil {
		return nil
	}
	it := d.txn.NewIterator(badger.IteratorOptions{Prefix: prefix, Reverse: backward})
	defer it.Close()
	return walkFrom(it, prefix, from, yield)
}

func walkFrom(it *badger.Iterator, prefix, from []byte, yield func(key, value []byte) bool) error {
	more := true
	for it.Seek(from); it.ValidForPrefix(prefix); it.Next() {
		item := it.Item()
		if err := item.Value(func(value []byte) error { more = yield(item.Key(), value); return nil }); err != nil {
			return diagnose(err)
		}
		if !more {
			break
		}
	}
	return nil
}

func decodeJSON[T any](data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return value, nil
}
