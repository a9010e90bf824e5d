#include "tracer/variables.h"

#include <dwarf.h>

static bool type_of(Dwarf_Die *owner, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(owner, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

/* The operation of a simple location, or NULL. `offset` gets what a second one adds to it. */
static const Dwarf_Op *location_of(Dwarf_Die *owner, unsigned name, Dwarf_Attribute *attribute,
                                   uint64_t *offset)
{
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(owner, name, attribute), &operations, &count) != 0)
        return NULL;
    bool has_offset = count == 2 && operations[1].atom == DW_OP_plus_uconst;
    *offset = has_offset ? operations[1].number : 0;
    return count == 1 || has_offset ? operations : NULL;
}

/* Where variables are looked for: in a frame if `code` is set, and else in static memory. */
struct whereabouts {
    uint64_t bias, code, frame, frame_base;
};

static uint64_t start_of(Dwarf_Die *entry, struct whereabouts where)
{
    Dwarf_Attribute attribute, indexed;
    uint64_t offset;
    const Dwarf_Op *location = location_of(entry, DW_AT_location, &attribute, &offset);
    if (!location)
        return 0;
    if (where.code)
        return where.frame_base && location->atom == DW_OP_fbreg
                   ? where.frame_base + location->number + offset
                   : 0;
    Dwarf_Addr start = location->atom == DW_OP_addr ? location->number : 0;
    if (location->atom == DW_OP_addrx &&
        dwarf_getlocation_attr(&attribute, location, &indexed) == 0)
        dwarf_formaddr(&indexed, &start);
    return start ? start + where.bias + offset : 0;
}

static bool describe(Dwarf_Die *entry, struct whereabouts where, struct variable *found)
{
    found->name = dwarf_diename(entry);
    found->start = start_of(entry, where);
    return found->start && found->name && type_of(entry, &found->type) &&
           dwarf_aggregate_size(&found->type, &found->bytes) == 0;
}

/* After Fortran's EQUIVALENCE, an address does not tell which variable was meant. */
static bool shares_memory(Dwarf_Die *scope, struct whereabouts where,
                          const struct variable *variable)
{
    Dwarf_Die entry;
    struct variable other;
    int sharers = 0;
    for (int status = dwarf_child(scope, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry))
        sharers += describe(&entry, where, &other) &&
                   other.start < variable->start + variable->bytes &&
                   variable->start < other.start + other.bytes;
    return sharers > 1;
}

static uint64_t frame_base_of(Dwarf_Die *function, uint64_t frame)
{
    Dwarf_Attribute attribute;
    const Dwarf_Op *base = location_of(function, DW_AT_frame_base, &attribute, &(uint64_t){0});
#ifdef __x86_64__
    if (base && base->atom == DW_OP_reg6)
        return frame - 2 * sizeof(void *);
#endif
    return base && base->atom == DW_OP_call_frame_cfa ? frame : 0;
}

/* In a frame, only scopes around its code count, since others may share their variables' memory.
 * The others are entered all the same, because a Fortran procedure may contain further ones. */
static bool find_in(Dwarf_Die *scope, struct whereabouts where, uint64_t address,
                    struct variable *found)
{
    if (where.code && dwarf_haspc(scope, where.code) <= 0)
        where.frame_base = 0;
    else if (where.code && dwarf_tag(scope) == DW_TAG_subprogram)
        where.frame_base = frame_base_of(scope, where.frame);
    Dwarf_Die entry;
    for (int status = dwarf_child(scope, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry)) {
        int tag = dwarf_tag(&entry);
        if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
            describe(&entry, where, found) && address - found->start < found->bytes)
            return !shares_memory(scope, where, found);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
             tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module) &&
            find_in(&entry, where, address, found))
            return true;
    }
    return false;
}

bool variable_find(struct site_resolver *resolver, const struct buffer_record *buffer,
                   struct variable *found)
{
    int last = MIN(buffer->frame_count, MOST_BUFFER_FRAMES) - 1;
    uint64_t bias, code = last >= 0 ? buffer->frames[last].address - 1 : buffer->anchor;
    Dwarf *dwarf = site_debug_information(resolver, buffer->rank, code, &bias);
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL;
         dwarf && dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
        if (last >= 0 ? dwarf_haspc(&unit, code - bias) > 0 &&
                            find_in(&unit,
                                    (struct whereabouts){.code = code - bias,
                                                         .frame = buffer->frames[last].frame},
                                    buffer->anchor, found)
                      : find_in(&unit, (struct whereabouts){.bias = bias}, buffer->anchor, found))
            return true;
    return false;
}

static struct value_type basic_type(Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = DW_ATE_signed;
    struct value_type value = {VALUE_INTEGER, dwarf_bytesize(type), "enum"};
    if (dwarf_tag(type) == DW_TAG_base_type) {
        dwarf_formudata(dwarf_attr(type, DW_AT_encoding, &attribute), &encoding);
        g_strlcpy(value.name, dwarf_diename(type), sizeof value.name);
    }
    /* An array of characters may be storage for anything. */
    value.class = encoding == DW_ATE_float || encoding == DW_ATE_complex_float ? VALUE_FLOATING
                  : value.bytes == 1 && encoding != DW_ATE_boolean             ? VALUE_ANY
                                                                               : VALUE_INTEGER;
    value.bytes /= encoding == DW_ATE_complex_float ? 2 : 1;
    return value;
}

static struct value_type type_at(Dwarf_Die *type, uint64_t offset)
{
    Dwarf_Attribute attribute;
    Dwarf_Die part, member;
    Dwarf_Word start, bytes;
    int tag = dwarf_tag(type);
    if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type)
        return basic_type(type);
    if (tag == DW_TAG_pointer_type)
        return (struct value_type){VALUE_POINTER, sizeof(void *), ""};
    if (tag == DW_TAG_array_type && type_of(type, &part) &&
        dwarf_aggregate_size(&part, &bytes) == 0 && bytes > 0)
        return type_at(&part, offset % bytes);
    for (int status = tag == DW_TAG_structure_type || tag == DW_TAG_class_type
                          ? dwarf_child(type, &member)
                          : 1;
         status == 0; status = dwarf_siblingof(&member, &member))
        if (dwarf_formudata(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &start) ==
                0 &&
            !dwarf_hasattr(&member, DW_AT_bit_size) && type_of(&member, &part) &&
            dwarf_aggregate_size(&part, &bytes) == 0 && offset - start < bytes)
            return type_at(&part, offset - start);
    return (struct value_type){VALUE_ANY, 0, ""};
}

struct value_type variable_type_at(const struct variable *variable, uint64_t address)
{
    Dwarf_Die type = variable->type;
    uint64_t offset = address - variable->start;
    return offset < variable->bytes ? type_at(&type, offset)
                                    : (struct value_type){VALUE_ANY, 0, ""};
}
