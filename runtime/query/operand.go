package query

import "strconv"

// BadOperand returns a [WrongType] error that [At], given the array of operands, places at one of them.
func BadOperand(index int, problem error) error {
	return BadArgument(strconv.Itoa(index), "%v", problem)
}
