# What every worker holds: the shared agent code, and the host types and operations.
WORKER_OBJECTS := $(BASE_OBJECTS) $(call objects,$(addprefix drivers/agent/,system tables library calls memory traffic worker)) \
	$(filter-out %/host/driver.o,$(call objects,drivers/host))
WORKER_LIBS := -ljson-c -lpcre2-8 -ldl -lm

driver_objects = $(filter-out %/unbuilt.o,$(call objects,drivers/$1 drivers/$1/*))

# $(eval $(call worker,NAME,OBJECTS,LIBRARIES)) adds a driver.
define worker
DRIVERS += $1
PROGRAMS += $(LIBEXEC)/rdmaspec-$1
$(LIBEXEC)/rdmaspec-$1: $2 $(WORKER_OBJECTS)
	@mkdir -p $$(@D)
	@echo "LD $$@"
	@$$(LINK) -o $$@ $$^ $3 $$(WORKER_LIBS)
endef

PROGRAMS += $(LIBEXEC)/rdmaspec-agent
$(LIBEXEC)/rdmaspec-agent: $(BASE_OBJECTS) $(call objects,drivers/agent/supervisor drivers/agent/system)
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(LINK) -o $@ $^ -ljson-c -lm
