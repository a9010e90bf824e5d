#include "tracer/variables.h"

#include <dwarf.h>

static bool type_of(Dwarf_Die *owner, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(owner, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

/* The one operation of a simple location, or NULL. */
static const Dwarf_Op *location_of(Dwarf_Die *owner, unsigned name, Dwarf_Attribute *attribute)
{
    Dwarf_Op *operations;
    size_t count;
    return dwarf_getlocation(dwarf_attr(owner, name, attribute), &operations, &count) == 0 &&
                   count == 1
               ? operations
               : NULL;
}

static bool holds(Dwarf_Die *entry, uint64_t start, uint64_t address, struct variable *found)
{
    found->name = dwarf_diename(entry);
    found->start = start;
    return address >= start && found->name && type_of(entry, &found->type) &&
           dwarf_aggregate_size(&found->type, &found->bytes) == 0 && address - start < found->bytes;
}

static bool find_static(Dwarf_Die *scope, uint64_t bias, uint64_t address, struct variable *found)
{
    Dwarf_Die entry;
    for (int status = dwarf_child(scope, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry)) {
        Dwarf_Attribute attribute, indexed;
        int tag = dwarf_tag(&entry);
        const Dwarf_Op *location =
            tag == DW_TAG_variable ? location_of(&entry, DW_AT_location, &attribute) : NULL;
        Dwarf_Addr start = location && location->atom == DW_OP_addr ? location->number : 0;
        if (location && location->atom == DW_OP_addrx &&
            dwarf_getlocation_attr(&attribute, location, &indexed) == 0)
            dwarf_formaddr(&indexed, &start);
        if (start ? holds(&entry, start + bias, address, found)
                  : (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                     tag == DW_TAG_namespace) &&
                        find_static(&entry, bias, address, found))
            return true;
    }
    return false;
}

struct frame {
    uint64_t code, address, base;
};

/* Only scopes around the frame's code count, since others may share their variables' memory. */
static bool find_local(Dwarf_Die *scope, struct frame frame, uint64_t address,
                       struct variable *found)
{
    Dwarf_Attribute attribute;
    Dwarf_Die entry;
    const Dwarf_Op *base = location_of(scope, DW_AT_frame_base, &attribute);
    if (base && base->atom == DW_OP_call_frame_cfa)
        frame.base = frame.address;
#ifdef __x86_64__
    if (base && base->atom == DW_OP_reg6)
        frame.base = frame.address - 2 * sizeof(void *);
#endif
    for (int status = dwarf_child(scope, &entry); status == 0;
         status = dwarf_siblingof(&entry, &entry)) {
        const Dwarf_Op *location =
            frame.base ? location_of(&entry, DW_AT_location, &attribute) : NULL;
        if (location && location->atom == DW_OP_fbreg &&
            holds(&entry, frame.base + location->number, address, found))
            return true;
        if ((dwarf_tag(&entry) == DW_TAG_namespace || dwarf_haspc(&entry, frame.code) > 0) &&
            find_local(&entry, frame, address, found))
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
        if (last >= 0
                ? dwarf_haspc(&unit, code - bias) > 0 &&
                      find_local(&unit, (struct frame){code - bias, buffer->frames[last].frame, 0},
                                 buffer->anchor, found)
                : find_static(&unit, bias, buffer->anchor, found))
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
