package asl

import (
	"github.com/jarengen/jarengen/gen/internal/aslexpr"
	"github.com/jarengen/jarengen/gen/internal/doc"
	"github.com/jarengen/jarengen/gen/internal/expr"
	"github.com/jarengen/jarengen/gen/internal/model"
)

func (s *stateChecker) lowerMap() {
	settings := &model.MapSettings{
		ItemSelector:               s.template(s.atMostOne(s.fields, "ItemSelector", "Parameters")),
		MaxConcurrency:             s.field(s.fields, "MaxConcurrency", numberField),
		ToleratedFailureCount:      s.field(s.fields, "ToleratedFailureCount", numberField),
		ToleratedFailurePercentage: s.field(s.fields, "ToleratedFailurePercentage", numberField),
	}
	s.state.Map = settings

	items := s.language.arguments()
	if reader := s.ownFields(s.fields.Member("ItemReader")); reader.Exists() {
		settings.Reader = s.hostTask(reader, "ItemReader", "ReaderConfig")
		settings.MaxItems = s.field(s.ownFields(reader.Member("ReaderConfig")), "MaxItems", numberField)
	} else {
		s.state.Arguments = s.query(s.fields, items)
	}

	batcher := s.fields.Member("ItemBatcher")
	s.atLeastOne(batcher, "an ItemBatcher", "MaxItemsPerBatch", "MaxItemsPerBatchPath", "MaxInputBytesPerBatch", "MaxInputBytesPerBatchPath")
	batcher = s.ownFields(batcher)
	settings.MaxItemsPerBatch = s.field(batcher, "MaxItemsPerBatch", numberField)
	settings.MaxInputBytesPerBatch = s.field(batcher, "MaxInputBytesPerBatch", numberField)
	settings.BatchInput = s.template(batcher.Member("BatchInput"))

	s.atLeastOne(s.written, "a Map state", "ItemProcessor", "Iterator")
	processor := s.atMostOne(s.fields, "ItemProcessor", "Iterator")
	settings.Distributed = text(s.accepted(processor.Member("ProcessorConfig")).Member("Mode")) == "DISTRIBUTED"
	s.lowerBranch(processor)

	if writer := s.fields.Member("ResultWriter"); writer.Exists() {
		s.atLeastOne(writer, "a ResultWriter", "Resource", "WriterConfig")
		results := expr.Member{Name: "Results", Value: aslexpr.Root(writer.Pointer, model.RootResult)}
		settings.Writer = s.hostTask(s.ownFields(writer), "ResultWriter", "WriterConfig", results)
	}
	s.lowerExit()
	s.lowerRecovery()
}

func (s *stateChecker) template(n doc.Node) *expr.Query { return s.query(n, s.language.template(n)) }

// hostTask lowers a reader or a writer, whose task is named after the state and its role.
func (s *stateChecker) hostTask(fields doc.Node, role, config string, more ...expr.Member) *model.HostTask {
	arguments := &expr.Object{Info: expr.At(fields.Pointer)}
	add := func(name string, e expr.Expr) {
		if e != nil {
			arguments.Members = append(arguments.Members, expr.Member{Name: name, Value: e})
		}
	}
	if resource := fields.Member("Resource"); resource.Exists() && s.closed(resource) {
		s.checkResource(resource)
		add("Resource", s.lower.Data(resource))
	}
	add("Parameters", s.language.template(s.atMostOne(fields, "Parameters", "Arguments")))
	if given := fields.Member(config); given.Exists() {
		// The run applies the limit itself, however it is given.
		add(config, s.lower.Data(without(without(given, "MaxItems"), "MaxItemsPath")))
	}
	arguments.Members = append(arguments.Members, more...)

	host := &model.HostTask{Arguments: s.query(fields, arguments)}
	s.calls = append(s.calls, call{name: s.state.Name + "/" + role, pointer: fields.Pointer, task: &host.Task, derived: true})
	return host
}
