#!/usr/bin/env node
import "../dist/source-sage-intacct.js";
