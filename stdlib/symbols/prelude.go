package symbols

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
)

var (
	anyType = reflect.TypeFor[any]()
	intType = reflect.TypeFor[exact.Int]()
)

// preludeSymbols reads the generated table that cells use. In a cell the checker
// converts arguments and picks among a function's forms; here each call does.
func preludeSymbols() map[string]reflect.Value {
	compiled := ownsym.Packages.Find(catalog.Prelude)
	symbols := map[string]reflect.Value{}
	for _, name := range ownsym.Names {
		goNames := []string{name.Go}
		if i := slices.IndexFunc(ownsym.Overloads, func(o catalog.Overload) bool { return o.Go == name.Go }); i >= 0 {
			goNames = ownsym.Overloads[i].Forms
		}
		var forms []reflect.Value
		for _, goName := range goNames {
			if form := compiled.Lookup(goName); form != nil { // a generic one has no compiled form
				forms = append(forms, reflect.ValueOf(form))
			}
		}
		switch {
		case len(forms) == 0:
		case forms[0].Kind() == reflect.Func:
			symbols[name.Typed] = adapt(name.Typed, forms)
		case forms[0].IsNil(): // a type
			symbols[name.Typed] = forms[0]
		default:
			symbols[name.Typed] = forms[0].Elem()
		}
	}
	symbols["Int"] = adapt("Int", []reflect.Value{reflect.ValueOf(func(n exact.Int) exact.Int { return n })})
	return symbols
}

// adapt returns a func(...any) that calls the first form that its arguments fit.
func adapt(name string, forms []reflect.Value) reflect.Value {
	results := slices.Collect(forms[0].Type().Outs())
	forms = slices.DeleteFunc(forms, func(form reflect.Value) bool { return form.Type().NumOut() != len(results) })
	for _, form := range forms {
		for i := range results {
			if results[i] != form.Type().Out(i) {
				results[i] = anyType
			}
		}
	}
	signature := reflect.FuncOf([]reflect.Type{reflect.SliceOf(anyType)}, results, true)
	return reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		var closest error // of the form that took the most arguments
		furthest := -1
		for _, form := range forms {
			args, err := convertAll(in[0], form.Type())
			if err == nil {
				return form.Call(args)
			} else if len(args) > furthest {
				closest, furthest = err, len(args)
			}
		}
		panic(fmt.Errorf("%s: %w", name, closest))
	})
}

// convertAll fits a []any to a function's parameters. With an error, it returns those that did fit.
func convertAll(given reflect.Value, function reflect.Type) (args []reflect.Value, err error) {
	params := slices.Collect(function.Ins())
	if last := len(params) - 1; function.IsVariadic() {
		params = append(params[:last], slices.Repeat([]reflect.Type{params[last].Elem()}, max(0, given.Len()-last))...)
	}
	if given.Len() != len(params) {
		return nil, fmt.Errorf("want %d arguments, got %d", len(params), given.Len())
	}
	for i, param := range params {
		arg, err := convert(given.Index(i), param)
		if err != nil {
			return args, fmt.Errorf("argument %d: %w", i+1, err)
		}
		args = append(args, arg)
	}
	return args, nil
}

func convert(v reflect.Value, to reflect.Type) (reflect.Value, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
		return v, fmt.Errorf("want %s, got nil", to)
	case v.Type().AssignableTo(to):
		return v, nil
	case v.Kind() == reflect.Slice && to.Kind() == reflect.Slice:
		list := reflect.MakeSlice(to, v.Len(), v.Len())
		for i := range v.Len() {
			element, err := convert(v.Index(i), to.Elem())
			if err != nil {
				return v, err
			}
			list.Index(i).Set(element)
		}
		return list, nil
	case to.Kind() != reflect.Int && to != intType:
		return v, fmt.Errorf("want %s, got %s", to, v.Type())
	}
	n, err := integer(v)
	if err != nil || to == intType {
		return reflect.ValueOf(n), err
	}
	small, fits := exact.Int64(n)
	if !fits {
		return v, fmt.Errorf("%s does not fit in int", exact.Brief(n))
	}
	return reflect.ValueOf(small).Convert(to), nil
}

func integer(v reflect.Value) (n exact.Int, err error) {
	switch {
	case v.CanInt():
		return exact.FromInt64(v.Int()), nil
	case v.CanUint():
		return exact.FromUint64(v.Uint()), nil
	case v.CanFloat() && math.Abs(v.Float()) >= 1<<53:
		return n, fmt.Errorf("the float %v may have been rounded; write its digits, in quotes if they pass an int", v.Float())
	case v.CanFloat() && v.Float() == math.Trunc(v.Float()):
		return exact.FromInt64(int64(v.Float())), nil
	}
	switch x := v.Interface().(type) {
	case exact.Int:
		return x, nil
	case string:
		if z, ok := new(big.Int).SetString(x, 10); ok {
			return exact.FromBig(z), nil
		}
	case *big.Int:
		if x != nil {
			return exact.FromBig(x), nil
		}
	}
	return n, fmt.Errorf("want an integer, got %.40q", fmt.Sprint(v))
}
