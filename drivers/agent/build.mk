# What every worker holds: the shared agent code, and the host types and operations.
WORKER_OBJECTS := $(BASE_OBJECTS) $(call objects,$(addprefix drivers/agent/,system tables library calls memory traffic worker)) \
	$(filter-out %/host/driver.o,$(call objects,drivers/host))
WORKER_LIBS := -ljson-c -lpcre2-8 -ldl -lm

driver_objects = $(filter-out %/unbuilt.o,$(call objects,drivers/$1 drivers/$1/*))

# All that a driver links with, in the tree or outside it.
WORKER_LIBRARY := $(BUILD)/librdmaspec-worker.a
PROGRAMS += $(WORKER_LIBRARY)
$(WORKER_LIBRARY): $(WORKER_OBJECTS)
	@echo "AR $@"
	@rm -f $@ && $(AR) qcs $@ $^

# Changes when a library is installed or removed, so that the descriptions follow.
$(BUILD)/drivers.list: FORCE
	@mkdir -p $(@D)
	@echo '$(DRIVERS)' | cmp -s - $@ || echo '$(DRIVERS)' >$@

# $(call described_program,NAME,PROGRAM,OBJECTS,LIBRARIES)
define described_program
PROGRAMS += $(LIBEXEC)/rdmaspec-$1.json
$2: $3 $(WORKER_LIBRARY)
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(LINK) -o $$@ $$^ $4 $$(WORKER_LIBS)
$(LIBEXEC)/rdmaspec-$1.json: $2 $(BUILD)/drivers.list
	@mkdir -p $$(@D)
	@$$< --describe >$$@
endef

# $(eval $(call worker,NAME,OBJECTS,LIBRARIES)) adds a driver.
define worker
DRIVERS += $1
PROGRAMS += $(LIBEXEC)/rdmaspec-$1
$(call described_program,$1,$(LIBEXEC)/rdmaspec-$1,$2,$3)
endef

# $(eval $(call unbuilt_worker,NAME)) describes one whose library is missing, so that its specs skip.
unbuilt_worker = $(call described_program,$1,$(BUILD)/drivers/$1/unbuilt,$(addprefix $(BUILD)/drivers/$1/,unbuilt.o options.o))

PROGRAMS += $(LIBEXEC)/rdmaspec-agent
$(LIBEXEC)/rdmaspec-agent: $(BASE_OBJECTS) $(call objects,drivers/agent/supervisor drivers/agent/system)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(LINK) -o $@ $^ -ljson-c -lm
