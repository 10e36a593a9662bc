"""The part of Perfetto's schema that `export` writes, as descriptors for protobuf's own library."""

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

WAKEUP = "string comm 1, int32 pid 2, int32 prio 3, int32 success 4, int32 target_cpu 5"
MESSAGES = {
    "Trace": "*Packet packet 1",
    "Packet": "Bundle ftrace_events 1, uint64 timestamp 8, uint32 trusted_packet_sequence_id 10, "
    "Interned interned_data 12, uint32 sequence_flags 13, SystemInfo system_info 45, Rename task_rename 120",
    "SystemInfo": "Utsname utsname 1",
    "Utsname": "string sysname 1, string version 2, string release 3, string machine 4",
    "Rename": "int64 tid 1, string comm 2",
    "Interned": "*InternedString kernel_symbols 26",
    "InternedString": "uint64 iid 1, bytes str 2",
    "Bundle": "uint32 cpu 1, *Event event 2, bool lost_events 3",
    "Event": "uint64 timestamp 1, uint32 pid 2, Print print 3, Switch sched_switch 4, Power cpu_frequency 11, "
    "Limits cpu_frequency_limits 12, Power cpu_idle 13, Wakeup sched_wakeup 17, Wakeup sched_waking 20, "
    "Softirq softirq_entry 24, Softirq softirq_exit 25, Softirq softirq_raise 26, IrqEntry irq_handler_entry 36, "
    "IrqExit irq_handler_exit 37, Wakeup sched_wakeup_new 114, NewTask task_newtask 235, TaskRename task_rename 236, "
    "Free sched_process_free 240, Generic generic 327, GraphEntry funcgraph_entry 437, GraphExit funcgraph_exit 438",
    "Print": "uint64 ip 1, string buf 2",
    "Switch": "string prev_comm 1, int32 prev_pid 2, int32 prev_prio 3, int64 prev_state 4, string next_comm 5, "
    "int32 next_pid 6, int32 next_prio 7",
    "Power": "uint32 state 1, uint32 cpu_id 2",
    "Limits": "uint32 min_freq 1, uint32 max_freq 2, uint32 cpu_id 3",
    "Wakeup": WAKEUP,
    "Softirq": "uint32 vec 1",
    "IrqEntry": "int32 irq 1, string name 2",
    "IrqExit": "int32 irq 1, int32 ret 2",
    "NewTask": "int32 pid 1, string comm 2, uint64 clone_flags 3, int32 oom_score_adj 4",
    "TaskRename": "int32 pid 1, string oldcomm 2, string newcomm 3, int32 oom_score_adj 4",
    "Free": "string comm 1, int32 pid 2, int32 prio 3",
    "GraphEntry": "int32 depth 1, uint64 func 2",
    "GraphExit": "uint64 calltime 1, int32 depth 2, uint64 func 3, uint64 overrun 4, uint64 rettime 5",
    "Generic": "string event_name 1, *Field field 2",
    "Field": "string name 1, string str_value 3, int64 int_value 4, uint64 uint_value 5",
}


def make_trace_class():
    kinds = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="trace.proto")
    for name, fields in MESSAGES.items():
        message = schema.message_type.add(name=name)
        for kind, field_name, number in map(str.split, fields.split(",")):
            label = kinds.LABEL_REPEATED if kind.startswith("*") else kinds.LABEL_OPTIONAL
            field = message.field.add(name=field_name, number=int(number), label=label)
            if kind.lstrip("*") in MESSAGES:
                field.type, field.type_name = kinds.TYPE_MESSAGE, "." + kind.lstrip("*")
            else:
                field.type = kinds.Type.Value("TYPE_" + kind.upper())
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    make = getattr(message_factory, "GetMessageClass", None) or message_factory.MessageFactory(pool).GetPrototype
    return make(pool.FindMessageTypeByName("Trace"))


Trace = make_trace_class()


def decode(data):
    """The packets. Every byte must belong to a field of the schema."""
    trace = Trace.FromString(data)
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == len(data)
    return trace.packet


def events_in(packets):
    """Each event as (time, CPU, pid, name, fields, whether it has a message of its own)."""
    for packet in packets:
        for event in packet.ftrace_events.event:
            kind, body = event.ListFields()[-1]
            if kind.name == "generic":
                name, fields = body.event_name, {field.name: field.ListFields()[-1][1] for field in body.field}
            else:
                name, fields = kind.name, {field.name: value for field, value in body.ListFields()}
            yield event.timestamp, packet.ftrace_events.cpu, event.pid, name, fields, kind.name != "generic"
