# Installing and packaging. docs/install.md describes the targets.
PREFIX ?= /usr/local
TEST_PACKAGES += dpkg-dev

# In the environment, so that no character in them needs quoting.
install uninstall: export INSTALL_ROOT = $(DESTDIR)$(PREFIX)
INSTALL_SOURCES = $(BUILD)/rdmaspec $(filter $(LIBEXEC)/%,$(PROGRAMS))

.PHONY: install uninstall deb
install: all
	@engine/package/install "$$INSTALL_ROOT" $(INSTALL_SOURCES)

uninstall:
	@engine/package/uninstall "$$INSTALL_ROOT"

deb: all
	@engine/package/make-deb $(BUILD) $(INSTALL_SOURCES)
