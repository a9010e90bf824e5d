# The module that mpisim preloads for light ranks. It replaces malloc, so it is never sanitized, and
# the compiler must not turn its own code into calls of what it replaces.
LIGHT_OBJECTS := $(patsubst %.c,$(BUILD)/light/%.o,$(wildcard libmpi_sim/light/*.c) base/phrase.c)
all: $(LIB)/light-ranks.so

$(LIB)/light-ranks.so: private SANITIZERS :=
$(LIGHT_OBJECTS): private TUNING := -fno-builtin-malloc -fno-builtin-calloc -fno-builtin-free -fno-plt

$(BUILD)/light/%.o: %.c $(BUILD)/libraries | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -fPIC -fvisibility=hidden -ftls-model=initial-exec -MMD -MP \
		$(TUNING) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(LIB)/light-ranks.so: $(LIGHT_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-z,initfirst,-z,now -o $@ $^ -ldl

-include $(LIGHT_OBJECTS:.o=.d)
