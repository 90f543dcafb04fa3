package table

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"
)

// speller appends a value as text.
type speller func([]byte, parquet.Value) []byte

// adoptType describes a column of the type. Numbers that are not plain go by way of
// their digits, so that a decimal, or the single 0.1, is the double nearest to what it shows.
func (f *field) adoptType(t parquet.Type, leaf format.SchemaElement, decimal byte) {
	f.style, f.typing, f.node, f.spell = style{decimal: '.'}, typedOther, parquet.Leaf(t), spellPlain
	if _, half := leaf.LogicalType.Value.(*format.Float16Type); half { // Type does not tell
		f.typing, f.node, f.spell = typedNumber, nil, spellHalf
		return
	}
	switch logical := cmp.Or(t.LogicalType(), new(format.LogicalType)).Value.(type) {
	case *format.DateType:
		f.spell = spellDate
	case *format.TimestampType:
		layout := timestampLayout
		if logical.IsAdjustedToUTC {
			layout += "Z07:00"
		}
		f.spell = spellTime(logical.Unit, layout)
	case *format.TimeType:
		f.spell = spellTime(logical.Unit, "15:04:05.999999999")
	case *format.NullType:
		f.node = nil
	case *format.DecimalType:
		f.typing, f.spell = typedNumber, spellDecimal(int(min(max(logical.Scale, 0), 100)))
	case *format.IntType:
		f.typing, f.plain = typedNumber, logical.IsSigned
		if !logical.IsSigned {
			f.spell = spellUnsigned
		}
	default:
		switch t.Kind() {
		case parquet.Int32, parquet.Int64, parquet.Float, parquet.Double:
			f.typing, f.plain = typedNumber, t.Kind() != parquet.Float
		case parquet.ByteArray, parquet.FixedLenByteArray:
			f.style, f.typing, f.node = style{decimal: decimal, point: decimal != ','}, typedText, nil
		}
	}
}

const timestampLayout = "2006-01-02 15:04:05.999999999"

func spellDate(text []byte, v parquet.Value) []byte {
	return time.Unix(86400*int64(v.Int32()), 0).UTC().AppendFormat(text, time.DateOnly)
}

func spellUnsigned(text []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(text, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(text, v.Uint64(), 10)
}

func spellPlain(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, integer(v), 10)
	case parquet.Int96: // nanoseconds and a Julian day, as Spark writes times
		const unixEpoch = 2440588
		words := v.Int96()
		return time.Unix(86400*(int64(words[2])-unixEpoch), int64(words[1])<<32|int64(words[0])).UTC().AppendFormat(text, timestampLayout)
	case parquet.Float:
		return spellFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return spellFloat(text, v.Double(), 64)
	}
	if !utf8.Valid(v.ByteArray()) {
		return hex.AppendEncode(text, v.ByteArray())
	}
	return append(text, v.ByteArray()...)
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func spellFloat(text []byte, value float64, bits int) []byte {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return text
	case size >= 1e-4 && size < 1e15:
		return strconv.AppendFloat(text, value, 'f', -1, bits)
	}
	return strconv.AppendFloat(text, value, 'g', -1, bits)
}

func spellHalf(text []byte, v parquet.Value) []byte {
	half := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray()))
	return spellFloat(text, float64(half.Float32()), 64)
}

func spellTime(unit format.TimeUnit, layout string) speller {
	perSecond := int64(1e9)
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		perSecond = 1e3
	case *format.MicroSeconds:
		perSecond = 1e6
	}
	return func(text []byte, v parquet.Value) []byte {
		ticks := integer(v)
		return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC().AppendFormat(text, layout)
	}
}

func spellDecimal(scale int) speller {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(text []byte, v parquet.Value) []byte {
		var whole big.Int
		if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
			whole.SetInt64(integer(v))
		} else if digits := v.ByteArray(); whole.SetBytes(digits).Sign() > 0 && digits[0] >= 0x80 { // two's complement
			whole.Sub(&whole, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		return append(text, new(big.Rat).SetFrac(&whole, unit).FloatString(scale)...)
	}
}
