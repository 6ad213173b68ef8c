#!/usr/bin/env node
import { program } from 'commander'

program.name('dsh-chat-edit').description('Tools for the dsh-chat-edit plugin').parse()
