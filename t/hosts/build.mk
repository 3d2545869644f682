# None of these starts a network service: Slurm's daemons wait for a configuration in /etc.
TEST_PACKAGES += iproute2 util-linux openssh-client libwrap0 munge slurmctld slurmd slurm-client

# Installing openssh-server would open port 22, so it is only unpacked, with the libraries that this
# system lacks. Away from Debian that fails, and the tests that need it skip.
ifeq ($(wildcard /usr/sbin/sshd),)
TEST_PROGRAMS += $(BUILD)/t/sshd
endif
$(BUILD)/t/sshd:
	@echo "UNPACK $@"
	@mkdir -p $@.package
	@cd $@.package && { apt-get -qq download openssh-server $$(apt-get -s --no-install-recommends \
		install openssh-server | awk '/^Inst lib/ { print $$2 }') && \
		for file in *.deb; do dpkg-deb -x "$$file" . && rm "$$file"; done && \
		mv usr/sbin/sshd ..; } >log 2>&1 || cat log
