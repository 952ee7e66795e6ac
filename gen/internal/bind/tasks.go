package bind

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/model"
	"github.com/jarengen/jarengen/gen/internal/names"
	"github.com/jarengen/jarengen/gen/internal/shape"
)

// Methods returns the methods that can be called on a variable of the type that expression names.
func (p *Package) Methods(expression string) (*types.MethodSet, error) {
	t, err := p.Type(expression)
	if err != nil {
		return nil, err
	}
	t = indirect(t)
	if err := p.written.compiles(t, &place{path: expression}); err != nil {
		return nil, err
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	return types.NewMethodSet(t), nil
}

func (b *binder) tasks() map[string]*shape.Signature {
	var err error
	if b.methods, err = b.Methods(b.flags.Tasks); !b.check(err, "", "-tasks="+b.flags.Tasks) {
		return nil
	}
	signatures := map[string]*shape.Signature{}
	for _, task := range b.document.Tasks {
		method := b.methods.Lookup(nil, task.Method)
		if method == nil {
			b.missing = append(b.missing, task)
			continue
		}
		signature, err := b.signature(task, method.Obj().(*types.Func))
		if b.check(err, task.Pointer, b.receiver()+"."+task.Method) {
			signatures[task.Name] = signature
		}
	}
	return signatures
}

func (b *binder) receiver() string { return strings.TrimPrefix(b.flags.Tasks, "*") }

func (b *binder) signature(task *model.Task, method *types.Func) (*shape.Signature, error) {
	params := slices.Collect(method.Signature().Params().Variables())
	results := slices.Collect(method.Signature().Results().Variables())
	if err := b.compileAll(slices.Concat(params, results)); err != nil {
		return nil, err
	}
	switch {
	case method.Signature().Variadic(), len(params) < 1, len(params) > 3, len(results) < 1, len(results) > 2,
		types.TypeString(types.Unalias(params[0].Type()), nil) != "context.Context",
		!types.Identical(results[len(results)-1].Type(), errorType):
		return nil, refuse(codeBadSignature, "the method is %s, but a task is func(context.Context[, input[, with]]) ([result, ]error)",
			b.spell(method.Signature()))
	case b.document.Machine != nil && len(params) > 2:
		return nil, refuse(codeBadSignature, "the method is %s, but a task of the States Language is func(context.Context[, input]) ([result, ]error)",
			b.spell(method.Signature()))
	case task.HasWith && len(params) < 3:
		return nil, refuse(codeUnusedWith, `task %q is given a "with", but the method has no third parameter to take it`, task.Name)
	}
	var signature shape.Signature
	parts := []**shape.Go{&signature.Input, &signature.With}[:len(params)-1]
	variables := params[1:]
	if len(results) == 2 {
		parts, variables = append(parts, &signature.Result), append(variables, results[0])
	}
	for i, part := range parts {
		var err error
		if *part, err = b.data(variables[i].Type()); err != nil {
			return nil, err
		}
	}
	return &signature, nil
}

func (b *binder) reportMissing(task *model.Task) {
	var all, versions []string
	for method := range b.methods.Methods() {
		name := method.Obj().Name()
		all = append(all, name)
		if version, ok := versionOf(name, task); ok {
			versions = append(versions, fmt.Sprintf("%s (%s)", name, describeVersion(version)))
		}
	}
	hint := doc.Suggest(task.Method, all)
	if versions != nil {
		hint = "; it has " + strings.Join(versions, ", ")
	}
	version := ", " + describeVersion(task.Version)
	if b.document.Machine != nil { // the language has no versions
		version, hint = "", doc.Suggest(task.Method, all)
	}
	b.report.Errorf(codeNoMethod, task.Pointer, "%s has no method %s for task %q%s (`jarengen stubs` prints it)%s",
		b.receiver(), task.Method, task.Name, version, hint)
}

// versionOf returns the version under which task would have a method of this name.
func versionOf(method string, task *model.Task) (string, bool) {
	suffix, ok := strings.CutPrefix(method, names.Exported(task.Name))
	other := model.Task{Name: task.Name, Version: strings.ReplaceAll(strings.TrimPrefix(suffix, "V"), "_", ".")}
	names.Methods([]*model.Task{&other})
	// ChargeVoucher is more likely another task than version "oucher".
	return other.Version, ok && other.Method == method && (suffix == "" || strings.ContainsAny(suffix, "0123456789"))
}

func describeVersion(version string) string {
	if version == "" {
		return "no version"
	}
	return fmt.Sprintf("version %q", version)
}
